import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';
import { filterOptions } from '../terminal/filter-options';
import { wholeNumber } from '../terminal/options';

const csvOption = (): Option => new Option('--csv', 'print CSV').conflicts('json');

function withListOptions(command: CliCommand): CliCommand {
  for (const option of filterOptions()) if (option.long !== '--model') command.addOption(option);
  return command
    .addOption(new Option('--mine', 'only your own, which needs no viewer role').conflicts('actor'))
    .addOption(
      new Option('--sort <order>', 'the dearest first, or the newest').choices(['cost', 'time']).default('cost'),
    )
    .option('--limit <rows>', 'how many (default: 25, and all as CSV)', wholeNumber(1, 5_000))
    .addOption(csvOption());
}

export function registerConversations(program: CliCommand): void {
  withListOptions(program.command('conversations'))
    .description('List conversations across repositories, or show why one cost what it did.')
    .argument('[id]', 'of a conversation, or any of its tasks')
    .examples({
      'conversations --month 2026-01': "A month's dearest",
      'conversations --mine --sort time': 'Your own, the newest first',
      'conversations "$(cat task-id)"': 'Its pauses, compactions, misses and dearest turns',
    })
    .reports(() => import('./conversations'), 'conversations');

  withListOptions(program.command('tasks'))
    .description('List tasks across repositories.')
    .examples({ 'tasks --workload nightly --limit 10': "One CI job's dearest runs" })
    .reports(() => import('./conversations'), 'tasks');

  const fleet = program
    .command('fleet')
    .description('Show who reports, on which versions, who has gone quiet, and where a lever could not be applied.');
  for (const option of filterOptions())
    if (['--repo', '--team', '--actor', '--agent'].includes(option.long ?? '')) fleet.addOption(option);
  fleet
    .addOption(new Option('--state <state>', 'list only these actors').choices(['reporting', 'quiet', 'silent']))
    .addOption(csvOption())
    .examples({ fleet: 'After a roll-out', 'fleet --state quiet --csv': 'Who has not reported for 7 days' })
    .reports(() => import('./fleet'), 'fleet');
}
