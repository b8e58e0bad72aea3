import type { CliCommand } from '../terminal/command';

export function registerData(program: CliCommand): void {
  const data = program.command('data').description("Back up, restore, move or erase the service's data.");
  data
    .command('export <file>')
    .description('Write a backup while the service runs: gzipped JSON lines.')
    .reports(() => import('./data'), 'exportTo');
  data
    .command('import <file>')
    .description('Restore a backup into an empty store that no service is using: the cluster if its URLs are set.')
    .option('--data <folder>', 'the data folder of an embedded server (default: ~/.economizer/data)')
    .reports(() => import('./data'), 'importFrom');
  data
    .command('erase')
    .description("Erase a repository's or an actor's data for good.")
    .option('--repo <key>', 'the repository')
    .option('--actor <name>', 'the actor')
    .requiredOption('--yes', 'confirm that it cannot be undone')
    .reports(() => import('./data'), 'eraseData');
  data.examples(
    {
      'data export backup.jsonl.gz': 'Back up',
      'data import backup.jsonl.gz --data /srv/economizer': 'Restore; `-` reads standard input',
      'data erase --actor a-3f9c2a7b10de --yes': "Erase one person's tasks",
    },
    { shared: true },
  );
}
