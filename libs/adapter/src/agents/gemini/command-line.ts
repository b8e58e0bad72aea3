import { randomUUID } from 'node:crypto';
import { fstatSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { fields, list } from '@economizer/traces/fields';
import type { Env } from '../../options';
import type { CommandLine, Invocation, Retry } from '../agent';
import { type Flags, readFlags } from '../flags';
import { userSettings } from '../user-settings';
import { envFileTexts, settingsTexts } from './settings';

const table = {
  none: '-h|--help -v|--version -l|--list-extensions -s|--sandbox -d|--debug',
  one: `-m|--model -p|--prompt -i|--prompt-interactive --approval-mode --policy --admin-policy --allowed-mcp-server-names
    --allowed-tools -e|--extensions --session-file --session-id --delete-session --include-directories -o|--output-format
    --fake-responses --fake-responses-non-strict --record-responses`,
  optional: '-r|--resume -w|--worktree',
};

const subcommands = /^(mcp|extensions?|skills?|hooks?|gemma|models)$/;
/** With these there is no conversation, or an editor holds many. */
const elsewhere = [
  '--help',
  '--version',
  '--list-extensions',
  '--list-models',
  '--list-sessions',
  '--delete-session',
  '--acp',
  '--experimental-acp',
];

export const flagsOf = (args: readonly string[]): Flags => readFlags(args, table);

export function modeOf(flags: Flags, env: Env, hasTerminal: boolean): Invocation['mode'] {
  const isHeadless = flags.has('--prompt') || !hasTerminal || env.CI === 'true' || env.GITHUB_ACTIONS === 'true';
  return isHeadless && !flags.has('--prompt-interactive') ? 'headless' : 'interactive';
}

function resumed(flags: Flags): Invocation['resumes'] {
  if (!flags.has('--resume')) return flags.has('--session-file') ? 'unknown' : undefined;
  const id = flags.last('--resume') ?? 'latest';
  return id === 'latest' ? id : /^\d+$/.test(id) ? 'unknown' : { id };
}

export function isSandboxed({ env, cwd }: CommandLine, flags: Flags): boolean {
  if (env.GEMINI_SANDBOX) return !/^(0|false)$/i.test(env.GEMINI_SANDBOX);
  const turnsOn = /^(?!\s*\/\/).*"sandbox"\s*:\s*(true|"|\{[^}]*"enabled"\s*:\s*true)/m;
  return flags.has('--sandbox') || settingsTexts(env, cwd).some((text) => turnsOn.test(text));
}

/** With `--session-id` Gemini CLI waits 300 ms for a lock of its own, so we choose the id only where no hook may tell it. */
function newId(line: CommandLine, flags: Flags): string | undefined {
  const mayBeUnhooked =
    isSandboxed(line, flags) ||
    flags.values('--extensions').includes('none') ||
    settingsTexts(line.env, line.cwd).some((text) => /"(hooksConfig|allowedExtensions)"/.test(text));
  return flags.last('--session-id') ?? (mayBeUnhooked ? randomUUID() : undefined);
}

/** The tools that a flag or the task needs without naming them. */
function isImplied(tool: string, task: string, flags: Flags): boolean {
  if (tool.startsWith('mcp_')) return flags.has('--allowed-mcp-server-names');
  return [
    /(^|\s)@[\w-]+(\s|$)/.test(task) && 'invoke_agent',
    task.trimStart().startsWith('/') && 'activate_skill',
    flags.last('--approval-mode') === 'plan' && 'exit_plan_mode',
  ].includes(tool);
}

function contextOf(line: CommandLine, flags: Flags): Invocation['context'] {
  const { env, cwd } = line;
  const model = envFileTexts(env, cwd).find((text) => /^\s*(export\s+)?GEMINI_MODEL\s*=/m.test(text)) && 'set';
  const files = settingsTexts(env, cwd).map((text) => fields(parse(text)));
  // An override is an entry of a list, so only its own keys tell what it sets.
  const overrides = files.flatMap(({ modelConfigs }) =>
    [fields(modelConfigs).overrides, fields(modelConfigs).customOverrides].flatMap(list),
  );
  const settings = userSettings(...files, ...overrides, { GEMINI_MODEL: model }, env, flags.all);
  const login = settings.get('security.auth.selectedType') ?? (env.GEMINI_API_KEY && 'gemini-api-key');
  // Nothing of ours reaches into the sandbox.
  const hasPlugin = !isSandboxed(line, flags);
  return { canInstruct: true, hasPlugin, isMetered: login === 'gemini-api-key' || undefined, settings };
}

const events: Retry['stream'] = {
  closing: /^\{"type":"result"/,
  later: (line) => (line.startsWith('{"type":"init"') ? '' : line),
};

function retryOf(flags: Flags): Retry | undefined {
  if (flags.has('--worktree')) return undefined;
  return {
    args: (id) => [`--resume=${id}`, ...flags.without(['--prompt', '--session-id'])],
    anew: flags.without(['--prompt']),
    stream: flags.last('--output-format') === 'stream-json' ? events : undefined,
  };
}

export function readCommandLine(line: CommandLine): Invocation | undefined {
  const { args, env } = line;
  const flags = flagsOf(args);
  if (elsewhere.some((flag) => flags.has(flag)) || subcommands.test(flags.words[0] ?? '')) return undefined;
  const resumes = resumed(flags);
  const task = flags.last('--prompt') ?? flags.last('--prompt-interactive') ?? (flags.words.join(' ') || undefined);
  return {
    mode: modeOf(
      flags,
      env,
      [0, 1].every((fd) => fstatSync(fd).isCharacterDevice()),
    ),
    task,
    addsStdin: true,
    resumes,
    conversation: typeof resumes === 'object' ? resumes.id : resumes ? undefined : newId(line, flags),
    retry: retryOf(flags),
    context: contextOf(line, flags),
    keeps: (tool, given) => isImplied(tool, given, flags),
  };
}
