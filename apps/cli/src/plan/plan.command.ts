import type { CliCommand } from '../terminal/command';
import type { PlanOptions } from './plan';

export function registerPlan(program: CliCommand): void {
  program
    .command('plan')
    .description('Show what to turn on next, in order of dollars, with the command for each step.')
    .option('--repo <pattern>', 'only this repository, or those that match; * stands for any characters')
    .option('--json', 'print JSON')
    .examples({
      plan: 'For the organisation, and the repositories with the most to save',
      'plan --repo github.com/acme/shop': 'For one repository',
    })
    .action(async (options: PlanOptions) => (await import('./plan')).plan(options));
}
