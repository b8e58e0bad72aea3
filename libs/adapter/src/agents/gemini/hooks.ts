import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dayMs } from '@economizer/format/day';
import { hashOf } from '@economizer/contracts/hash';
import type { Mode } from '@economizer/contracts/names';
import { attempt, changedAt, namesIn, writeWhole } from '../../files';
import { hostVariable } from '../../host/address';
import { hookCommand } from '../../host/hook-command';
import type { Env } from '../../options';
import { configFolder } from './settings';

export const hookName = 'economizer';

// On GitHub Actions, Gemini CLI hides nearly all variables from hooks, but for those with its own prefix.
/** Carries the address of the host inside `run`. */
export const passedHost = 'GEMINI_CLI_ECONOMIZER_HOST';
/** Set to `ownCopy` where `run` has brought the hooks itself. Installed ones then stand aside. */
export const broughtHooks = 'GEMINI_CLI_ECONOMIZER_HOOKS';

/** Gemini CLI runs equal hooks once. Those that another copy of Economizer has added must do nothing. */
export const ownCopy = (): string => hashOf(hookCommand('gemini', ''));

const matchers = {
  SessionStart: undefined,
  BeforeAgent: undefined,
  BeforeTool: '^invoke_agent$',
  AfterTool: undefined,
  AfterAgent: undefined,
  SessionEnd: undefined,
};

interface Definition {
  matcher?: string;
  hooks: [{ name: string; type: 'command'; command: string }];
}

/** Each event's entry for `hooks`, in the settings or in an extension. */
export function hookDefinitions(origin: 'install' | 'run'): [event: string, definition: Definition][] {
  const guard = `[ ${origin === 'run' ? `${ownCopy()} =` : '-z'} "$${broughtHooks}" ] || exit 0;`;
  // Gemini CLI fills in the variables that its settings name, hidden or not.
  const passed = [
    `${hostVariable}="$${passedHost}"`,
    'ECONOMIZER_DISABLE="$ECONOMIZER_DISABLE"',
    'ECONOMIZER_OFF="$ECONOMIZER_OFF"',
  ];
  return Object.entries(matchers).map(([event, matcher]) => [
    event,
    {
      ...(matcher && { matcher }),
      hooks: [{ name: hookName, type: 'command', command: `${guard} ${hookCommand('gemini', event, passed)}` }],
    },
  ]);
}

const extensionsFolder = (env: Env): string => join(configFolder(env), 'extensions');
const remove = (folder: string): void => attempt(() => rmSync(folder, { recursive: true }));

/** Neither is certain: a `run` that seems gone may be in another container, and a live process id may be reused. */
const extensionLifeMs = { ownerGone: 60_000, ownerAlive: dayMs };

/** Removes the extensions that killed runs have left. */
export function sweepExtensions(env: Env): void {
  for (const name of namesIn(extensionsFolder(env)).filter((each) => each.startsWith('economizer-run-'))) {
    const folder = join(extensionsFolder(env), name);
    const isAlive = attempt(() => process.kill(Number(name.split('-')[3]), 0));
    if (Date.now() - changedAt(folder) > extensionLifeMs[isAlive ? 'ownerAlive' : 'ownerGone']) remove(folder);
  }
}

/**
 * No flag or variable adds hooks, so for the time of the run they are an extension in the user's folder. Other
 * sessions may load it too, and in them it does nothing. Returns its name.
 */
export function addTemporaryExtension(env: Env, scratch: string, mode: Mode): string {
  const name = `economizer-run-${basename(scratch).slice(-6)}-${process.pid}`;
  const folder = join(extensionsFolder(env), name);
  process.on('exit', () => remove(folder));
  // A headless `run` knows when its conversation starts and ends, and each hook costs the start of a process.
  const needed = hookDefinitions('run').filter(([event]) => mode !== 'headless' || !event.startsWith('Session'));
  const hooks = Object.fromEntries(needed.map(([event, definition]) => [event, [definition]]));
  writeWhole(join(folder, 'gemini-extension.json'), JSON.stringify({ name, version: '1.0.0' }));
  writeWhole(join(folder, 'hooks', 'hooks.json'), JSON.stringify({ hooks }));
  return name;
}
