import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';
import { registerPrice } from './price.command';
import { registerTrial } from './trial.command';

export function registerSavings(program: CliCommand): void {
  program
    .command('savings')
    .description('Show what was spent, where the money went, and what was saved.')
    .option('--repo <pattern>', 'only this repository, or those that match; * stands for any characters')
    .option('--team <name>', 'only this team')
    .option('--agent <name>', 'only this agent')
    .option('--model <name>', 'only this model')
    .option('--from <day>', 'the first day, in UTC, as 2026-01-31 (default: all time)')
    .option('--to <day>', 'the last day')
    .option('--by <grouping>', 'add totals by team, repository, agent, model, day or month')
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
      'savings --from 2026-01-01 --to 2026-01-31 --by team --csv > january.csv': 'A month, for a spreadsheet',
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
