import { join } from 'node:path';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { readText } from '../../files';
import type { CommandLine } from '../agent';
import { copilotHome } from './folders';

/** The text of the user's and the repository's settings, without comment lines. They are only ever read. */
export function settingsText({ env, cwd }: Omit<CommandLine, 'args'>): string {
  const project = join(repositoryOf(cwd).root, '.github', 'copilot');
  const files = [
    ...['settings.json', 'config.json'].map((name) => join(copilotHome(env), name)),
    ...['settings.json', 'settings.local.json'].map((name) => join(project, name)),
  ];
  return files.map((file) => readText(file)?.replace(/^\s*\/\/.*/gm, '')).join('\n');
}

/** The files may be JSON with comments and trailing commas, so their keys are found without parsing. */
export function keysIn(settings: string): Record<string, true> {
  return Object.fromEntries(Array.from(settings.matchAll(/"([^"\n]+)"\s*:/g), ([, key = '']) => [key, true]));
}

export const turnsHooksOff = (settings: string): boolean => /"disableAllHooks"\s*:\s*true/.test(settings);
