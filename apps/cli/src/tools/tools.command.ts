import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';

const work = () => import('./tools');

export function registerTools(program: CliCommand): void {
  const tools = program
    .command('tools')
    .description("Show which of an agent's tools are masked and why, or restore one.");
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    tools
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <key>', "the repository (default: this folder's)")
      .option('--agent <name>', 'only this agent');

  subcommand('list', 'List the tools with their size, use and mask (the default).', true)
    .addOption(modeOption('only this mode'))
    .reports(work, 'list');
  subcommand('restore <tool>', 'Unmask a tool, and keep it whatever its use.').reports(work, 'restore');
  subcommand('release <tool>', 'Undo a restore: the evidence decides again.').reports(work, 'release');

  tools.examples(
    {
      tools: "The tools of this folder's repository",
      'tools --repo github.com/acme/shop --agent claude-code': "One agent's, in another repository",
      'tools restore Workflow': 'Give a masked tool back, from the next conversation on',
      'tools release Workflow': 'Let it be masked again if it goes unused',
    },
    { shared: true },
  );
}
