import type { CliCommand } from '../terminal/command';
import type { SwitchOptions } from './switch';

const agentArgument = 'claude-code, codex, copilot, gemini, opencode or pi';

export function registerAgents(program: CliCommand): void {
  // `run.entry.ts` does the work, and comes here only for help or with a mistake.
  program
    .command('run')
    .description('Run an agent under its policy and trace it; exits 75 if the loop guard stops it.')
    .usage('[options] -- <agent> [arguments...]')
    .argument('<agent...>', "the agent's own command line")
    .option('--verify <command>', "a shell command to run afterwards; its exit code is reported as the task's outcome")
    .option('--task-id-file <file>', "write the task's id here, to report its outcome later")
    .examples({
      'run -- claude -p "Fix the failing test"': "Run a task; the agent's output and exit code pass through",
      'run --verify "npm test" -- codex exec "Fix issue 12"': 'Also report whether it succeeded',
    })
    .action(function (this: CliCommand) {
      this.error('error: --verify and --task-id-file each need a value');
    });

  program
    .command('install')
    .description("Add Economizer to an agent's own plugins or hooks, for daily work.")
    .argument('<agent>', agentArgument)
    .option('--here', 'for this repository only')
    .option('--managed <dir>', "for every user: write the roll-out for the agent's managed settings to this folder")
    .option('--no-telemetry', "with --managed: do not turn on Claude Code's export of its usage")
    .option('--telemetry-token <token>', 'with --managed: a token with the role telemetry, which every user can read')
    .option('--send-tool-text', "turn on Codex's telemetry: commands and their output leave the machine")
    .option('--send-task-text', "turn on Gemini CLI's telemetry: tasks and system prompts leave the machine")
    .option('--launcher', 'also write a launcher, for what only launch flags can do')
    .option('--dry-run', 'show all that would be written, and write nothing')
    .examples({
      'install claude-code': 'For all of your work',
      'install claude-code --managed /etc/claude-code': 'As an administrator, for every user',
      'install codex --here --dry-run': 'See what would be written for this repository',
    })
    .reports(() => import('./install'), 'installAgent');

  program
    .command('uninstall')
    .description('Undo exactly what install wrote, and keep what you have changed since.')
    .argument('<agent>', agentArgument)
    .option('--here', "this repository's installation")
    .option('--managed <dir>', 'the roll-out that was written to this folder')
    .examples({ 'uninstall claude-code': 'Undo `install claude-code`' })
    .reports(() => import('./install'), 'uninstallAgent');

  const switchCommand = (name: 'off' | 'on', description: string): CliCommand =>
    program
      .command(name)
      .description(description)
      .argument('<lever>', 'as `policy` names it')
      .option('--conversation <id>', "for one conversation, by the agent's own id (default: this machine)")
      .option('--json', 'print JSON')
      .action(async (lever: string, options: SwitchOptions) =>
        (await import('./switch')).switchLever(lever, name === 'off', options),
      );
  switchCommand('off', 'Turn a lever off for yourself. It needs no admin, and is recorded.').examples({
    'off compaction': 'On this machine; ECONOMIZER_OFF=compaction does the same for one start of an agent',
  });
  switchCommand('on', 'Undo an `off` with the same options.').examples({ 'on compaction': 'On this machine' });

  program
    .command('status')
    .description(
      'Show what your last conversation in this clone was given, what it cost, and why a skill was not served.',
    )
    .option('--agent <agent>', `${agentArgument} (default: the one used last)`)
    .option('--conversation <id>', "another conversation on this machine, by the agent's own id")
    .examples({ status: 'The details behind the line at the start of a conversation' })
    .reports(() => import('./status'), 'showStatus');

  program
    .command('doctor')
    .description('Find what is wrong with the server, token, spool, agents or model, and name the fix.')
    .examples({ doctor: 'Check everything, and send what waits in the spool; exits 1 on a problem' })
    .reports(() => import('./doctor'), 'doctor');
}
