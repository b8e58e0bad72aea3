import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';

const work = () => import('./policy');

export function registerPolicy(program: CliCommand): void {
  const policy = program.command('policy').description('Show the policy that an agent gets, or roll it back.');
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    policy
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <key>', "the repository (default: this folder's)")
      .option('--agent <name>', 'the agent', 'claude-code')
      .addOption(modeOption('how it runs').default('headless'));
  const scoped = (usage: string, description: string): CliCommand =>
    subcommand(usage, description)
      .option('--environment <fingerprint>', 'only in this environment')
      .option('--workload <label>', 'for this workload (default: the tasks without one, or else the only one)');

  subcommand('show', 'Show the policy (the default).', true)
    .option('--environment <fingerprint>', 'for this environment (default: the skills that none contradicts)')
    .option('--workload <label>', 'for this workload')
    .reports(work, 'show');
  subcommand('history', 'List the versions that were served, and why the policy changed.').reports(work, 'history');
  scoped('rollback [version]', 'Restore an earlier version, by default the previous one, where it was served.')
    .option('--dry-run', 'only show what it would change')
    .reports(work, 'rollBack');
  scoped('unfreeze', 'Serve what has been learned again.').reports(work, 'unfreeze');
  policy.examples(
    {
      policy: "Claude Code's headless policy for this folder's repository",
      'policy --repo github.com/acme/shop --agent codex --json': 'Exactly what an adapter gets',
      'policy rollback --dry-run': 'What going back one version would change',
      'policy rollback 3f9c2a': 'Go back to a version from `policy history`',
    },
    { shared: true },
  );

  program
    .command('rebuild')
    .description('Learn every policy again from the event store alone. It calls no model.')
    .option('--repo <key>', 'only this repository')
    .examples({ rebuild: 'Rebuild, and wait until it is done' })
    .reports(() => import('./rebuild'), 'rebuildPolicies');
}
