import { fstatSync } from 'node:fs';
import { join } from 'node:path';
import { fields } from '@economizer/traces/fields';
import { folderIn, homeOf, readJson } from '../../files';
import type { Env } from '../../options';
import type { CommandLine, Invocation, Retry } from '../agent';
import { type Flags, readFlags } from '../flags';
import { userSettings } from '../user-settings';

const table = {
  none: '-p|--print -c|--continue -r|--resume -h|--help -v|--version',
  one: `--mode --provider --model --models --api-key --system-prompt --append-system-prompt --session --fork --session-dir
    -t|--tools --exclude-tools --thinking --export -e|--extension --skill --prompt-template --theme`,
};

const subcommands = /^(install|remove|uninstall|update|list|config)$/;
const elsewhere = ['--help', '--version', '--export', '--list-models'];

export function configFolder(env: Env): string {
  return folderIn(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent').replace(/^~(?=\/|$)/, () => homeOf(env));
}

function resumed(flags: Flags): Invocation['resumes'] {
  if (flags.has('--continue')) return 'latest';
  // A session is named by its file, its id, or only the start of that.
  const id = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:\.jsonl)?$/.exec(
    flags.last('--session') ?? flags.last('--fork') ?? '',
  )?.[1];
  if (id !== undefined) return { id };
  return ['--session', '--fork', '--resume'].some((flag) => flags.has(flag)) ? 'unknown' : undefined;
}

/** `-ne`, `-nt` and the like are flags of their own, and not two letters each. */
const isNegation = (arg: string): boolean => /^-n[a-z]{1,2}$/.test(arg);

const flagsOf = (args: readonly string[]): Flags =>
  readFlags(
    args.filter((arg) => !isNegation(arg)),
    table,
  );

export function settingsOf({ args, env, cwd }: CommandLine): Map<string, unknown> {
  const flags = flagsOf(args);
  const files = [configFolder(env), join(cwd, '.pi')].map((folder) => fields(readJson(join(folder, 'settings.json'))));
  // A model's name may end in its thinking level.
  const models = [...flags.values('--model'), ...flags.values('--models')].join(',');
  const level = /:(off|minimal|low|medium|x?high)(?:,|$)/.exec(models)?.[1];
  return userSettings(...files, { '--thinking': level }, flags.all);
}

/** The default model of the first provider with a key, in pi's own order, where that is one of the two main ones. */
function defaultModel(env: Env): string | undefined {
  const logins = fields(readJson(join(configFolder(env), 'auth.json')));
  const mayUseBedrock = Object.keys(env).some((name) => /^AWS_(PROFILE|ACCESS|BEARER|CONTAINER|WEB)/.test(name));
  if (mayUseBedrock || logins['amazon-bedrock']) return undefined;
  if (logins.anthropic || env.ANTHROPIC_API_KEY || env.ANTHROPIC_OAUTH_TOKEN) return 'anthropic/claude-opus-4-7';
  return logins.openai || env.OPENAI_API_KEY ? 'openai/gpt-5.4' : undefined;
}

/** False for a program that has pi as a library, and so other arguments. */
export function isOneShot(args: readonly string[]): boolean {
  const flags = flagsOf(args);
  return flags.has('--print') || flags.last('--mode') === 'json';
}

const events: Retry['stream'] = {
  closing: /^\{"type":"agent_end"/,
  later: (line) => (/^\{"type":"(session|agent_start)"/.test(line) ? '' : line),
};

function retryOf(flags: Flags, args: readonly string[]): Retry | undefined {
  const mode = flags.last('--mode');
  if (mode === 'rpc' || flags.words.length > 1 || flags.has('--no-session')) return undefined;
  return {
    args: (id) => ['--session', id, ...args.filter(isNegation), ...flags.without([])],
    stream: mode === 'json' ? events : undefined,
  };
}

export function readCommandLine(line: CommandLine): Invocation | undefined {
  const flags = flagsOf(line.args);
  if (elsewhere.some((flag) => flags.has(flag)) || subcommands.test(line.args[0] ?? '')) return undefined;
  const isHeadless =
    flags.has('--print') ||
    /^(json|rpc)$/.test(flags.last('--mode') ?? '') ||
    !fstatSync(0).isCharacterDevice() ||
    !fstatSync(1).isCharacterDevice();
  return {
    mode: isHeadless ? 'headless' : 'interactive',
    // The extension sees the whole prompt, so standard input need not be read for it.
    task: flags.words.join(' '),
    isDriven: flags.last('--mode') === 'rpc',
    resumes: resumed(flags),
    retry: retryOf(flags, line.args),
    context: { canInstruct: true, hasPlugin: true, model: defaultModel(line.env), settings: settingsOf(line) },
  };
}
