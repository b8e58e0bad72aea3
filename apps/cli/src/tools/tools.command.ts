import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';
import type { ToolsOptions } from './tools';

export function registerTools(program: CliCommand): void {
  const tools = program
    .command('tools')
    .description("Show which of an agent's tools are masked and why, or restore one.");
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    tools
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <key>', "the repository (default: this folder's)")
      .option('--agent <name>', 'only this agent')
      .option('--json', 'print JSON');

  subcommand('list', 'List the tools with their size, use and mask (the default).', true)
    .addOption(modeOption('only this mode'))
    .action(async (options: ToolsOptions) => (await import('./tools')).list(options));
  subcommand('restore <tool>', 'Unmask a tool, and keep it whatever its use.').action(
    async (tool: string, options: ToolsOptions) => (await import('./tools')).restore(tool, options),
  );
  subcommand('release <tool>', 'Undo a restore: the evidence decides again.').action(
    async (tool: string, options: ToolsOptions) => (await import('./tools')).release(tool, options),
  );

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
