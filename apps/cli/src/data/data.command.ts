import type { CliCommand } from '../terminal/command';
import type { JsonOption } from '../terminal/report';
import type { EraseOptions } from './data';

export function registerData(program: CliCommand): void {
  const data = program.command('data').description("Back up, restore, move or erase the service's data.");
  data
    .command('export <file>')
    .description('Write a backup while the service runs: gzipped JSON lines.')
    .option('--json', 'print JSON')
    .action(async (file: string, options: JsonOption) => (await import('./data')).exportTo(file, options));
  data
    .command('import <file>')
    .description('Restore a backup into an empty store that no service is using: the cluster if its URLs are set.')
    .option('--data <folder>', 'the data folder of an embedded server (default: ~/.economizer/data)')
    .option('--json', 'print JSON')
    .action(async (file: string, options: JsonOption & { data?: string }) =>
      (await import('./data')).importFrom(file, options),
    );
  data
    .command('erase')
    .description("Erase a repository's or an actor's data for good.")
    .option('--repo <key>', 'the repository')
    .option('--actor <name>', 'the actor')
    .requiredOption('--yes', 'confirm that it cannot be undone')
    .option('--json', 'print JSON')
    .action(async (options: EraseOptions) => (await import('./data')).eraseData(options));
  data.examples(
    {
      'data export backup.jsonl.gz': 'Back up',
      'data import backup.jsonl.gz --data /srv/economizer': 'Restore; `-` reads standard input',
      'data erase --actor a-3f9c2a7b10de --yes': "Erase one person's tasks",
    },
    { shared: true },
  );
}
