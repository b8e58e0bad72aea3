import type { CliCommand } from '../terminal/command';
import type { JsonOption } from '../terminal/report';
import type { AuditOptions } from './operations';

export function registerOperations(program: CliCommand): void {
  const parked = program.command('parked').description('List, retry or drop batches that could not be recorded.');
  parked
    .command('list', { isDefault: true })
    .description('List them, with the reason (the default).')
    .option('--json', 'print JSON')
    .action(async (options: JsonOption) => (await import('./operations')).listBatches(options));
  parked
    .command('retry [ids...]')
    .description('Send them to the recorder again, by default all. Exits 1 if any stays parked.')
    .option('--json', 'print JSON')
    .action(async (ids: string[], options: JsonOption) => (await import('./operations')).retryBatches(ids, options));
  parked
    .command('drop <ids...>')
    .description('Delete them.')
    .option('--json', 'print JSON')
    .action(async (ids: string[], options: JsonOption) => (await import('./operations')).dropBatches(ids, options));
  parked.examples(
    {
      parked: 'See what is parked, and why',
      'parked retry': 'After an upgrade',
    },
    { shared: true },
  );

  program
    .command('audit')
    .description('Show what admins did, newest first.')
    .option('--limit <number>', 'how many entries (default: 100)')
    .option('--before <number>', 'only entries with a lower number')
    .option('--json', 'print JSON')
    .examples({ 'audit --limit 20': 'The latest twenty' })
    .action(async (options: AuditOptions) => (await import('./operations')).audit(options));
}
