import { join, resolve } from 'node:path';
import type { CacheLifetime } from '@economizer/contracts/names';
import { parseJson } from '@economizer/contracts/json';
import { type Fields, fields } from '@economizer/traces/fields';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { namesIn, readJson } from '../../files';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';
import { configFolder } from './transcripts';

export const managedFolder =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** Every layer of the user's and the administrator's settings that is on this disk. They are only ever read. */
export function settingsLayers({ env, cwd }: Omit<CommandLine, 'args'>, given: string[] = []): Fields[] {
  const dropIns = join(managedFolder, 'managed-settings.d');
  const projects = [...new Set([cwd, repositoryOf(cwd).root])];
  const files = [
    join(configFolder(env), 'settings.json'),
    ...projects.flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    ),
    join(managedFolder, 'managed-settings.json'),
    ...namesIn(dropIns).map((name) => join(dropIns, name)),
  ];
  return [...files.map(readJson), ...given.map((each) => parseJson(each) ?? readJson(resolve(cwd, each)))].map(fields);
}

const lifetimeSetting =
  /^(promptCacheTtl|CLAUDE_CODE_PROMPT_CACHE_TTL|(EN|DIS)ABLE_PROMPT_CACHING|FORCE_PROMPT_CACHING)/;
const effortSetting = /^(effortLevel|maxEffortLevel|CLAUDE_CODE_EFFORT_LEVEL)$/;
const meteredSetting = /^(apiKeyHelper|ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

export const meteredLifetime: CacheLifetime = '5m';

/** The levers that the user has left unset. */
export function openLevers(line: Omit<CommandLine, 'args'>, flags?: Flags): string[] {
  const layers = settingsLayers(line, flags?.values('--settings'));
  const sources = [line.env, ...layers, ...layers.map((layer) => fields(layer.env))];
  const names = sources.flatMap((source) => Object.keys(source).filter((name) => source[name]));
  const isSet = (setting: RegExp): boolean => names.some((name) => setting.test(name));
  return [
    // Under a subscription nothing is metered, and the lifetime that would otherwise apply is not known.
    ...(isSet(meteredSetting) && !isSet(lifetimeSetting) ? ['cache'] : []),
    ...(isSet(effortSetting) || flags?.has('--effort') ? [] : ['effort']),
  ];
}
