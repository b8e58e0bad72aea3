import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Mode } from '@economizer/contracts/names';
import { attempt, changedAt, writeWhole } from '../../files';
import { hostVariable } from '../../host/address';
import { hookCommand } from '../../host/hook-command';
import type { Env } from '../../options';
import { configFolder } from './settings';

export const hookName = 'economizer';

// On GitHub Actions, Gemini CLI hides nearly all variables from hooks, but for those with its own prefix.
/** Carries the address of the host inside `run`. */
export const passedHost = 'GEMINI_CLI_ECONOMIZER_HOST';
/** Set where `run` has brought the hooks itself. Installed ones then stand aside. */
export const broughtHooks = 'GEMINI_CLI_ECONOMIZER_HOOKS';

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
  const guard = `[ ${origin === 'run' ? '-n' : '-z'} "$${broughtHooks}" ] || exit 0;`;
  // Gemini CLI fills in the variables that its settings name, hidden or not.
  const passed = `${hostVariable}="$${passedHost}" ECONOMIZER_DISABLE="$ECONOMIZER_DISABLE" ECONOMIZER_AGENT_PID=$PPID`;
  return Object.entries(matchers).map(([event, matcher]) => [
    event,
    {
      ...(matcher && { matcher }),
      hooks: [{ name: hookName, type: 'command', command: `${guard} ${passed} ${hookCommand('gemini', event)}` }],
    },
  ]);
}

const extensionPrefix = 'economizer-run-';
/** An older one was left by a `run` that was killed. */
const extensionLifeMs = 24 * 3_600_000;

/**
 * No flag or variable adds hooks, so for the time of the run they are an extension in the user's folder. Other
 * sessions may load it too, and in them it does nothing. Returns its name.
 */
export function lendExtension(env: Env, scratch: string, mode: Mode): string {
  const extensions = join(configFolder(env), 'extensions');
  const name = extensionPrefix + basename(scratch).replace(/^run-/, '');
  const remove = (each: string): void => attempt(() => rmSync(join(extensions, each), { recursive: true }));
  mkdirSync(extensions, { recursive: true });
  for (const each of readdirSync(extensions)) {
    if (each.startsWith(extensionPrefix) && Date.now() - changedAt(join(extensions, each)) > extensionLifeMs)
      remove(each);
  }
  process.on('exit', () => remove(name));
  // A headless `run` knows when its conversation starts and ends, and each hook costs the start of a process.
  const needed = hookDefinitions('run').filter(([event]) => mode !== 'headless' || !event.startsWith('Session'));
  const hooks = Object.fromEntries(needed.map(([event, definition]) => [event, [definition]]));
  writeWhole(join(extensions, name, 'gemini-extension.json'), JSON.stringify({ name, version: '1.0.0' }));
  writeWhole(join(extensions, name, 'hooks', 'hooks.json'), JSON.stringify({ hooks }));
  return name;
}
