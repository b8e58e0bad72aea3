import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';
import type { JsonOption } from '../terminal/report';
import type { PolicyOptions } from './policy';

export function registerPolicy(program: CliCommand): void {
  const policy = program.command('policy').description('Show the policy that an agent gets, or roll it back.');
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    policy
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <key>', "the repository (default: this folder's)")
      .option('--agent <name>', 'the agent', 'claude-code')
      .addOption(modeOption('how it runs').default('headless'))
      .option('--json', 'print JSON');
  const scoped = (usage: string, description: string): CliCommand =>
    subcommand(usage, description)
      .option('--environment <fingerprint>', 'only in this environment')
      .option('--workload <label>', 'for this workload (default: the tasks without one, or else the only one)');

  subcommand('show', 'Show the policy (the default).', true)
    .option('--environment <fingerprint>', 'for this environment (default: the skills that none contradicts)')
    .option('--workload <label>', 'for this workload')
    .action(async (options: PolicyOptions) => (await import('./policy')).show(options));
  subcommand('history', 'List the versions that were served, and why the policy changed.').action(
    async (options: PolicyOptions) => (await import('./policy')).history(options),
  );
  scoped('rollback [version]', 'Restore an earlier version, by default the previous one, where it was served.').action(
    async (version: string | undefined, options: PolicyOptions) =>
      (await import('./policy')).rollBack(version, options),
  );
  scoped('unfreeze', 'Serve what has been learned again.').action(async (options: PolicyOptions) =>
    (await import('./policy')).unfreeze(options),
  );
  policy.examples(
    {
      policy: "Claude Code's headless policy for this folder's repository",
      'policy --repo github.com/acme/shop --agent codex --json': 'Exactly what an adapter gets',
      'policy rollback 3f9c2a': 'Go back to a version from `policy history`',
    },
    { shared: true },
  );

  program
    .command('rebuild')
    .description('Learn every policy again from the event store alone. It calls no model.')
    .option('--repo <key>', 'only this repository')
    .option('--json', 'print JSON')
    .examples({ rebuild: 'Rebuild, and wait until it is done' })
    .action(async (options: JsonOption & { repo?: string }) => (await import('./rebuild')).rebuildPolicies(options));
}
