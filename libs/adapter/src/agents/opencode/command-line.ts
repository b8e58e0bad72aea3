import { resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { fields } from '@economizer/traces/fields';
import type { CommandLine, Invocation, Retry } from '../agent';
import { type Flags, readFlags } from '../flags';
import { userSettings } from '../user-settings';
import { recentModels, settingsTexts } from './own-extensions';

const table = {
  none: '-c|--continue -h|--help -v|--version -i|--interactive',
  one: `-s|--session -m|--model --agent --command --format --title --attach -p|--password -u|--username --dir --port
    --hostname --variant --prompt --log-level --mdns-domain --replay-limit`,
  many: '-f|--file --cors',
};

/** Servers are among them: their many conversations are for the installed plugin. */
const subcommands =
  /^(acp|agent|attach|auth|completion|console|db|debug|export|generate|github|import|mcp|models|plug(in)?|pr|providers|serve|session|stats|uninstall|upgrade|web)$/;

export const pluginsAreOff = ({ args, env }: Omit<CommandLine, 'cwd'>): boolean =>
  readFlags(args, table).has('--pure') || /^(1|true)$/i.test(env.OPENCODE_PURE ?? '');

/** Its stream has no ending of its own, but an error must not be printed where the task goes on. */
const events: Retry['stream'] = { closing: /^\{"type":"error"/, later: (line) => line };

/** A command may name a model or an agent of its own. */
function retryOf(flags: Flags): Retry | undefined {
  if (flags.has('--command')) return undefined;
  return {
    args: (id) => [...flags.without(['--file', '--title'], 1), `--session=${id}`],
    stream: flags.last('--format') === 'json' ? events : undefined,
  };
}

export function readCommandLine({ args, env, cwd: start }: CommandLine): Invocation | undefined {
  const flags = readFlags(args, table);
  const [first, ...words] = flags.words;
  if (['--help', '--version', '--attach'].some((flag) => flags.has(flag)) || subcommands.test(first ?? ''))
    return undefined;
  const isRun = first === 'run';
  const id = flags.last('--session');
  const cwd = resolve(start, (isRun ? flags.last('--dir') : first) ?? '.');
  const files = settingsTexts({ env, cwd }).map((text) => fields(parse(text)));
  return {
    mode: isRun && !flags.has('--interactive') ? 'headless' : 'interactive',
    // The plugin sees the whole prompt, so standard input need not be read for it.
    task: isRun ? words.join(' ') : flags.last('--prompt'),
    cwd,
    // In a terminal the person may pick any session before the first prompt, and nothing has to be settled before it.
    resumes: !isRun ? 'unknown' : id !== undefined ? { id } : flags.has('--continue') ? 'latest' : undefined,
    retry: retryOf(flags),
    context: {
      canInstruct: true,
      hasPlugin: !pluginsAreOff({ args, env }),
      settings: userSettings(...files, { recentModels: recentModels(env) }, env, flags.all),
    },
  };
}
