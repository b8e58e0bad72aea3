import type { CliCommand } from '../terminal/command';

export function registerOperations(program: CliCommand): void {
  const parked = program.command('parked').description('List, retry or drop batches that could not be recorded.');
  parked
    .command('list', { isDefault: true })
    .description('List them, with the reason (the default).')
    .reports(() => import('./operations'), 'listBatches');
  parked
    .command('retry [ids...]')
    .description('Send them to the recorder again, by default all. Exits 1 if any stays parked.')
    .reports(() => import('./operations'), 'retryBatches');
  parked
    .command('drop <ids...>')
    .description('Delete them.')
    .reports(() => import('./operations'), 'dropBatches');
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
    .examples({ 'audit --limit 20': 'The latest twenty' })
    .reports(() => import('./operations'), 'audit');
}
