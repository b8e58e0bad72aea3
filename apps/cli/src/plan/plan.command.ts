import type { CliCommand } from '../terminal/command';

export function registerPlan(program: CliCommand): void {
  program
    .command('plan')
    .description('Show what to turn on next, in order of dollars, with the command for each step.')
    .option('--repo <pattern>', 'only this repository, or those that match; * stands for any characters')
    .examples({
      plan: 'For the organisation, and the repositories with the most to save',
      'plan --repo github.com/acme/shop': 'For one repository',
    })
    .reports(() => import('./plan'), 'plan');
}
