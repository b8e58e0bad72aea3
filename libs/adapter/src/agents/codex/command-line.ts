import { resolve } from 'node:path';
import type { CommandLine, Invocation, Retry } from '../agent';
import { type Flags, readFlags, uuid } from '../flags';
import { contextOf } from './context';
import { Settings } from './settings';
import { switchName, switchOf } from './switches';

const table = {
  none: '-h|--help -V|--version',
  one: `-c|--config --enable --disable --remote --remote-auth-token-env --env -m|--model --local-provider -p|--profile
    -s|--sandbox -C|--cd --add-dir -a|--ask-for-approval --thread-source --cyber-access-program --output-schema --color
    -o|--output-last-message`,
  many: '-i|--image',
};

const subcommands = new Set(
  `a agents app app-server apply archive cloud completion debug delete doctor exec-server features help login logout mcp
  mcp-server migrate-nfs-db migrate-rollouts plugin queue remote-control review sandbox unarchive update`.split(/\s+/),
);
/** With these the conversation, if there is one, is not in this process. */
const elsewhere = ['--help', '--version', '--cloud', '--remote'];

export const flagsOf = (args: readonly string[]): Flags => readFlags(args, table);

/** Takes the words that name a conversation to resume or fork off the front of `words`. */
function resumed(flags: Flags, words: string[]): Invocation['resumes'] {
  if (words[0] !== 'resume' && words[0] !== 'fork') return undefined;
  words.shift();
  if (flags.has('--last')) return flags.has('--all') ? 'unknown' : 'latest';
  const id = words.shift() ?? '';
  return uuid.test(id) ? { id: id.toLowerCase() } : 'unknown';
}

/** A tool stays if it has no switch, the user has set its switch, or a flag or the task needs it. */
function isKept(tool: string, task: string, flags: Flags, settings: Settings): boolean {
  const needs = new Map([
    ['web__run', flags.has('--search')],
    ['view_image', flags.has('--image')],
    ['agents', task.includes('spawn_agent')],
  ]);
  const isTheirs = switchOf(tool)?.theirs.some((key) => settings.get(...key.split('.')) !== undefined) ?? true;
  // A mask has only plain names, so the last piece of one is safe in a pattern.
  return (
    isTheirs || needs.get(switchName(tool)) === true || new RegExp(`\\b${tool.replace(/^.*\./, '')}\\b`).test(task)
  );
}

const events: Retry['stream'] = {
  closing: /^\{"type":"(turn\.completed|turn\.failed|error)"/,
  // Each process numbers its items from 0.
  later: (line, attempt) =>
    /^\{"type":"(thread|turn)\.started"/.test(line) ? '' : line.replace('"item":{"id":"item_', `$&${attempt}_`),
};

/** An ephemeral thread cannot be resumed, and a resume would make a second worktree. */
function retryOf(flags: Flags, isHeadless: boolean): Retry | undefined {
  if (flags.words.length > 2 || flags.has('--ephemeral') || flags.has('--worktree')) return undefined;
  if (!isHeadless) return { args: (id, prompt) => [...flags.without(['--image']), 'resume', id, prompt] };
  return {
    args: (id) => [...flags.without(['--image'], 1), 'resume', id, '-'],
    stream: flags.has('--json') || flags.has('--experimental-json') ? events : undefined,
  };
}

export function readCommandLine({ args, env, cwd: start }: CommandLine): Invocation | undefined {
  const flags = flagsOf(args);
  const words = [...flags.words];
  const isHeadless = words[0] === 'exec' || words[0] === 'e';
  if (isHeadless) words.shift();
  const startsNone = isHeadless ? words[0] === 'review' || words[0] === 'help' : subcommands.has(words[0] ?? '');
  if (startsNone || elsewhere.some((flag) => flags.has(flag))) return undefined;

  const resumes = resumed(flags, words);
  const task = words[0] === '-' ? undefined : words[0];
  const cwd = resolve(start, flags.last('--cd') ?? '.');
  const settings = new Settings({ env, cwd }, flags);
  return {
    mode: isHeadless ? 'headless' : 'interactive',
    task,
    addsStdin: !resumes,
    cwd,
    resumes,
    retry: retryOf(flags, isHeadless),
    context: contextOf({ env, cwd }, flags, settings, isHeadless ? 'none' : 'terminal'),
    keeps: (tool, given) => isKept(tool, given, flags, settings),
  };
}
