import { existsSync, fstatSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CommandLine, Invocation } from '../agent';
import { type Flags, readFlags, uuid } from '../flags';
import { transcriptOf } from './folders';
import { userSettings } from '../user-settings';
import { keysIn, settingsText, turnsHooksOff } from './settings';

const table = {
  none: '-h|--help -v|--version -s|--silent',
  one: `-i|--interactive -p|--prompt --model --effort|--reasoning-effort --context --auto-tier --agent -n|--name --session-id -C
    --log-dir --extension-sdk-path --log-level --stream --output-format --add-dir --attachment --disable-mcp-server
    --add-github-mcp-toolset --add-github-mcp-tool --plugin-dir --additional-mcp-config --mcp-github-auth
    --max-autopilot-continues --mode --environment-host --environment-compute-id --dynamic-retrieval --enable-mcp-server
    --max-ai-credits --usage-output-file`,
  optional: '-r|--resume --connect --share --bash-env --mouse -w|--worktree',
  many: '--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url',
};

/** With these the conversation, if there is one, is not in this process or not of its own starting. */
const elsewhere = ['--help', '--version', '--connect', '--acp', '--environment-host'];
const mcpFlags = [
  '--additional-mcp-config',
  '--enable-mcp-server',
  '--enable-all-github-mcp-tools',
  '--add-github-mcp-toolset',
  '--add-github-mcp-tool',
];
const subagentTools = ['task', 'read_agent', 'write_agent', 'list_agents'];

export const flagsOf = (args: readonly string[]): Flags => readFlags(args, table);

function resumed(flags: Flags, line: CommandLine): Invocation['resumes'] {
  if (flags.has('--continue')) return 'latest';
  const id = flags.last('--resume') ?? flags.last('--session-id');
  if (id !== undefined && uuid.test(id))
    return existsSync(transcriptOf(line.env, id)) || flags.has('--resume') ? { id } : undefined;
  return flags.has('--resume') || id !== undefined ? 'unknown' : undefined;
}

/** The tools that a flag or a slash command needs without naming them. */
function isImplied(tool: string, task: string, flags: Flags): boolean {
  const isFleet = flags.has('--fleet') || /^\s*\/fleet\b/.test(task);
  const needed = [
    ...(isFleet ? [...subagentTools, 'sql'] : []),
    ...(task.trimStart().startsWith('/') ? ['skill'] : []),
    ...(flags.has('--plan') || flags.last('--mode') === 'plan' ? ['exit_plan_mode'] : []),
  ];
  // A custom agent and --available-tools each bring their own list of tools.
  const keepsAll = flags.has('--agent') || flags.has('--available-tools');
  const servers = flags.values('--allow-tool').flatMap((list) => list.match(/[\w.-]+(?=\(|,|$)/g) ?? []);
  // An MCP tool is named `SERVER-TOOL`, and no other has a hyphen.
  const isWantedMcp = mcpFlags.some((flag) => flags.has(flag))
    ? tool.includes('-')
    : servers.some((server) => tool.startsWith(`${server}-`));
  return keepsAll || needed.includes(tool) || isWantedMcp;
}

export function readCommandLine(line: CommandLine): Invocation | undefined {
  const flags = flagsOf(line.args);
  // A task comes only by a flag or on standard input, so any bare word is a subcommand.
  if (flags.words.length > 0 || elsewhere.some((flag) => flags.has(flag))) return undefined;

  const cwd = resolve(line.cwd, flags.last('-C') ?? '.');
  const settings = settingsText({ env: line.env, cwd });
  const resumes = resumed(flags, line);
  const task = flags.last('--prompt') ?? flags.last('--interactive');
  const isPiped = !flags.has('--interactive') && !fstatSync(0).isCharacterDevice();
  return {
    mode: flags.has('--prompt') || isPiped ? 'headless' : 'interactive',
    task,
    cwd,
    resumes,
    conversation: resumes ? undefined : flags.last('--session-id'),
    context: {
      canInstruct: !turnsHooksOff(settings),
      hasPlugin: false,
      settings: userSettings(keysIn(settings), flags.all),
    },
    keeps: (tool, given) => isImplied(tool, given, flags),
  };
}
