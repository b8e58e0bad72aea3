import { allLevers } from '@economizer/levers/catalog';
import { describeAccepted } from '@economizer/levers/lever';
import type { CliCommand } from '../terminal/command';

export function registerTrial(program: CliCommand): void {
  const trial = program
    .command('trial')
    .description('Try a lever on half of the conversations. It is promoted or rolled back on the evidence.')
    .examples({
      'trial start effort': 'Try a lower reasoning effort',
      trial: 'See what the evidence shows so far',
    });

  trial
    .command('list', { isDefault: true })
    .description('Show trials and their evidence.')
    .option('--repo <repo>', "one repository's evidence, and what it is served")
    .examples({ 'trial list --repo github.com/acme/shop': 'How each lever does in one repository' })
    .reports(() => import('./trial'), 'list');

  const levers = allLevers.map(
    (lever) =>
      `  ${lever.name.padEnd(16)}${lever.summary}${lever.accepts ? ` Its value is ${describeAccepted(lever)}.` : ''}`,
  );
  trial
    .command('start')
    .description('Give a lever to half of the conversations outside the control group.')
    .argument('<lever>', allLevers.map(({ name }) => name).join(', '))
    .option('--value <value>', "the value to try (default: the lever's own, or the learned one)")
    .option('--repo <pattern>', 'only this repository, or those that match (default: all)')
    .addHelpText('after', `\nLevers:\n${levers.join('\n')}`)
    .examples({
      'trial start concise': 'In every repository',
      'trial start effort --value low --repo "github.com/acme/*"': 'Low effort, in some',
    })
    .reports(() => import('./trial'), 'start');

  trial
    .command('stop')
    .description('End a trial, or withdraw a promoted lever.')
    .argument('<lever>', "the lever's name, or the trial's id")
    .examples({ 'trial stop effort': "Return to the agents' own reasoning effort" })
    .reports(() => import('./trial'), 'stop');
}
