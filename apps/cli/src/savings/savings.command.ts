import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';
import { filterOptions } from '../terminal/filter-options';
import { registerPrice } from './price.command';
import { registerTrial } from './trial.command';

export function registerSavings(program: CliCommand): void {
  const savings = program
    .command('savings')
    .description('Show what was spent, where the money went, and what was saved.');
  for (const option of filterOptions()) savings.addOption(option);
  savings
    .addOption(new Option('--mine', 'only your own spend, which needs no viewer role').conflicts('actor'))
    .option(
      '--by <grouping>',
      'add totals by team, repository, actor, workload, agent, model, day, month or pull-request',
    )
    .addOption(
      new Option('--csv', 'print the totals as CSV, by repository unless --by says otherwise').conflicts('json'),
    )
    .addOption(
      new Option('--lift-fallback <repo>', 'serve its policy again to a repository that fell back').conflicts([
        'csv',
        'by',
      ]),
    )
    .examples({
      savings: 'Everything so far',
      'savings --repo "github.com/acme/*" --by agent': "One owner's repositories, by agent",
      'savings --month 2026-01 --by team --csv > january.csv': 'A month, for a spreadsheet',
      'savings --mine --by day': 'What you spent',
    })
    .reports(() => import('./savings'), 'savings');
  registerPrice(program);
  program
    .command('void <task>')
    .description('Take one task with wrong numbers out of every figure and of what was learned, for good.')
    .examples({ 'void "$(cat task-id)"': 'The id is from `run --task-id-file`, or the dashboard' })
    .reports(() => import('./savings'), 'voidOne');
  registerTrial(program);
}
