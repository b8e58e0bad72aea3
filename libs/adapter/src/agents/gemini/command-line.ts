import { randomUUID } from 'node:crypto';
import { fstatSync } from 'node:fs';
import type { Env } from '../../options';
import type { CommandLine, Invocation } from '../agent';
import { type Flags, readFlags } from '../flags';

const table = {
  none: '-h|--help -v|--version -l|--list-extensions -s|--sandbox',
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

/** The tools that a flag or the task needs without naming them. */
function impliedBy(task: string, flags: Flags): (string | false)[] {
  return [
    /(^|\s)@[\w-]+(\s|$)|\bsub-?agents?\b/.test(task) && 'invoke_agent',
    task.trimStart().startsWith('/') && 'activate_skill',
    flags.last('--approval-mode') === 'plan' && 'exit_plan_mode',
  ];
}

export function readCommandLine({ args, env }: CommandLine): Invocation | undefined {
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
    resumes,
    conversation:
      typeof resumes === 'object' ? resumes.id : resumes ? undefined : (flags.last('--session-id') ?? randomUUID()),
    levers: ['concise'],
    keeps: (tool, given) => impliedBy(given, flags).includes(tool),
  };
}
