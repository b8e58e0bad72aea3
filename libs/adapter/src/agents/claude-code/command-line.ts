import { randomUUID } from 'node:crypto';
import { knownTool } from '@economizer/tools/agents/known';
import type { CommandLine, Invocation, Retry } from '../agent';
import { type Flags, readFlags, uuid } from '../flags';
import { pluginAccessUnderRun, contextAt } from './reach';
import { settingsOf } from './settings';
import { latestConversation } from './transcripts';

const table = {
  none: '-p|--print -c|--continue -h|--help -v|--version --bg|--background',
  one: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --input-format --json-schema --max-budget-usd --max-thinking-tokens --max-turns
    --model -n|--name --output-format --permission-mode --permission-prompt-tool --permission-prompts --plugin-dir
    --plugin-url --session-id --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot`,
  optional: '-r|--resume -d|--debug -w|--worktree --cloud --from-pr --prompt-suggestions --remote-control --teleport',
  many: '--add-dir --allowed-tools|--allowedTools --disallowed-tools|--disallowedTools --betas --file --mcp-config --tools',
};

const subcommands =
  /^(accept-program|agents|attach|auth|auto-mode|doctor|gateway|import|install|logs|mcp|plugins?|purge|respawn|rm|setup-token|stop|kill|ultrareview|update|upgrade)$/;
/** With these the conversation, if there is one, is not in this process. */
const elsewhere = ['--help', '--version', '--background', '--cloud', '--desktop', '--environment', '--tmux'];

export const flagsOf = (args: readonly string[]): Flags => readFlags(args, table);

/** The Agent SDK sends its tasks this way. They are not known at launch, so masks only defer: the model can load a tool. */
const hasStreamedTasks = (flags: Flags): boolean => flags.last('--input-format') === 'stream-json';

/** Deferring needs the tool search, and would leave in the listings of skills and agents. */
export const cannotDefer = (tool: string): boolean =>
  tool === 'ToolSearch' || knownTool('claude-code', tool).listing !== undefined;

function resumed(flags: Flags, line: CommandLine): Invocation['resumes'] {
  const id = flags.has('--continue') ? latestConversation(line.env, line.cwd) : flags.last('--resume');
  if (id !== undefined && uuid.test(id)) return { id };
  return ['--continue', '--resume', '--from-pr', '--teleport'].some((flag) => flags.has(flag)) ? 'unknown' : undefined;
}

/** The tools that a flag or a slash command needs without naming them. */
function isImplied(tool: string, task: string, flags: Flags): boolean {
  const servers = flags.values('--allowedTools').flatMap((list) => list.match(/mcp__[\w.-]+/g) ?? []);
  const needs = {
    Agent: flags.has('--agents') || /@agent-|\bTask\b/.test([task, ...flags.values('--allowedTools')].join(' ')),
    Skill: task.trimStart().startsWith('/'),
    StructuredOutput: flags.has('--json-schema'),
    ExitPlanMode: flags.last('--permission-mode') === 'plan',
    SendUserMessage: flags.has('--brief'),
  };
  return (
    // A custom agent has its own list of tools.
    flags.has('--agent') ||
    (hasStreamedTasks(flags) && cannotDefer(tool)) ||
    (Object.hasOwn(needs, tool) && needs[tool as keyof typeof needs]) ||
    (tool.startsWith('mcp__') && (flags.has('--mcp-config') || servers.some((server) => tool.startsWith(server))))
  );
}

const events: Retry['stream'] = {
  closing: /"type":"result"/,
  later: (line) => (line.startsWith('{"type":"system","subtype":"init"') ? '' : line),
};

/** A second process would have the user's limits anew, make another worktree, or find no conversation. */
const oneProcessOnly = ['--max-turns', '--max-budget-usd', '--worktree', '--no-session-persistence'];

function retryOf(flags: Flags, isStreamed: boolean): Retry | undefined {
  if (isStreamed || flags.words.length > 1 || oneProcessOnly.some((flag) => flags.has(flag))) return undefined;
  return {
    args: (id) => [`--resume=${id}`, ...flags.without(['--session-id'])],
    stream: flags.last('--output-format') === 'stream-json' ? events : undefined,
  };
}

export function readCommandLine(line: CommandLine): Invocation | undefined {
  const flags = flagsOf(line.args);
  const [first] = flags.words;
  if (elsewhere.some((flag) => flags.has(flag)) || subcommands.test(first ?? '')) return undefined;

  const resumes = resumed(flags, line);
  const continued = typeof resumes === 'object' ? resumes.id : undefined;
  const isNew = resumes === undefined || (continued !== undefined && flags.has('--fork-session'));
  const isStreamed = hasStreamedTasks(flags);
  return {
    mode: flags.has('--print') || !process.stdout.isTTY ? 'headless' : 'interactive',
    task: isStreamed ? '' : first,
    addsStdin: !isStreamed,
    hasStreamedTasks: isStreamed,
    isDriven: isStreamed,
    resumes,
    retry: retryOf(flags, isStreamed),
    conversation: flags.last('--session-id') ?? (isNew ? randomUUID() : continued),
    context: { ...contextAt(pluginAccessUnderRun(line, flags).reach), settings: settingsOf(line, flags) },
    keeps: (tool, given) => isImplied(tool, given, flags),
  };
}
