// What the organisation's policy and the person's settings leave to the plugin.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentContext } from '@economizer/levers/binding';
import { fields, type Fields, text, valueAt } from '@economizer/traces/fields';
import { attempt, folderIn, readJson } from '../../files';
import type { Env } from '../../options';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';
import type { Reach } from './messages';
import { managedLayers, personalLayers } from './settings';
import { configFolder } from './transcripts';

export interface PluginAccess {
  reach: Reach;
  /** Why the reach is not full, and what would change that. Both are sentences for the person. */
  limit?: { cause: string; fix: string };
  /** Whether managed settings load the plugin. */
  isRolledOut?: boolean;
}

type Place = Omit<CommandLine, 'args'>;

export const rollOutFix = 'An administrator can roll the plugin out: `economizer install claude-code --managed DIR`.';
export const lossUnderRun = 'So this run is traced and masked, but gets no skills or redirects.';

/** What the levers can do with a plugin of this reach. */
export function contextAt(reach: Reach): Pick<AgentContext, 'canInstruct' | 'hasPlugin' | 'canRewritePrompt'> {
  return {
    canInstruct: reach !== 'none',
    hasPlugin: reach === 'full' || reach === 'guarded',
    canRewritePrompt: reach === 'full',
  };
}

/** Claude Code loads any plugin in a skills folder, so none of the user's settings need change. */
export function pluginFolder(env: Env, root?: string): string {
  return join(root === undefined ? configFolder(env) : join(root, '.claude'), 'skills', 'economizer');
}

/** The value at a path of keys, in the strongest layer that has one. */
function valueIn(layers: Fields[], ...path: string[]): unknown {
  return layers.map((layer) => valueAt(layer, path)).findLast((value) => value !== undefined);
}

/** The marketplace's folder. Claude Code counts a plugin as the organisation's only if managed settings name that. */
function rollOutFolder(managed: Fields[]): string | undefined {
  const ids = managed.flatMap((layer) => Object.keys(fields(layer.enabledPlugins)));
  return ids
    .filter((id) => id.startsWith('economizer@') && valueIn(managed, 'enabledPlugins', id) === true)
    .map((id) => text(valueIn(managed, 'extraKnownMarketplaces', id.slice('economizer@'.length), 'source', 'path')))
    .find((folder) => folder !== undefined && existsSync(folder));
}

/** From the account's profile, which Claude Code keeps apart from its credentials. */
function mayBeTeamLogin(env: Env): boolean {
  const { oauthAccount } = fields(readJson(join(folderIn(env, 'CLAUDE_CONFIG_DIR'), '.claude.json')));
  const plan = text(fields(oauthAccount).organizationType);
  if (plan !== undefined) return /team|enterprise/.test(plan);
  // A login whose plan is not told may be one, and what works under the guard also works without it.
  return (
    Boolean(oauthAccount ?? env.CLAUDE_CODE_OAUTH_TOKEN) || existsSync(join(configFolder(env), '.credentials.json'))
  );
}

/** What makes Claude Code load its guard for organisations. */
function guardedBy(managed: Fields[], env: Env): string | undefined {
  if (managed.some((layer) => Object.keys(layer).length > 0)) return 'managed settings';
  return mayBeTeamLogin(env) ? 'a login that may be on a Team or Enterprise plan' : undefined;
}

/** For a mod that has been loaded from `root`, and has read `policy` from Claude Code. */
export function reachOfMod(policy: Fields, root: string, env: Env): Reach {
  const real = (folder: string): string => `${attempt(() => realpathSync(folder)) ?? folder}/`;
  const marketplace = rollOutFolder([policy]);
  const isOrganisations = marketplace !== undefined && real(root).startsWith(real(marketplace));
  return isOrganisations || !guardedBy([policy], env) ? 'full' : 'guarded';
}

const limited = (reach: Reach, cause: string, fix = rollOutFix): PluginAccess => ({ reach, limit: { cause, fix } });

/** As far as the settings on this disk tell. */
export function pluginAccessOf(place: Place, flags?: Flags, managed = managedLayers(place.env)): PluginAccess {
  const forbids = (setting: string, what: string): string => `The managed setting ${setting} forbids ${what}.`;
  if (valueIn(managed, 'disableAllHooks') === true) {
    const fix = `allowManagedHooksOnly in its place would allow the organisation's own. ${rollOutFix}`;
    return limited('none', forbids('disableAllHooks', 'all hooks'), `The setting ${fix}`);
  }
  if (rollOutFolder(managed)) return { reach: 'full', isRolledOut: true };
  if (valueIn(managed, 'allowManagedHooksOnly') === true)
    return limited('none', forbids('allowManagedHooksOnly', 'personal hooks'));
  if (valueIn([...personalLayers(place, flags), ...managed], 'disableAllHooks') === true)
    return limited('none', "Claude Code's setting disableAllHooks turns hooks off.", 'Remove the setting.');
  if (valueIn(managed, 'pluginConfigs', 'cc-plugin-sec-default@builtin', 'options', 'allowManagedModsOnly'))
    return limited('hooks', forbids('allowManagedModsOnly', 'personal mods'));
  const guard = guardedBy(managed, place.env);
  return guard
    ? limited('guarded', `Under ${guard}, Claude Code keeps some events from a personal mod.`)
    : { reach: 'full' };
}

/** Likewise for one launch. `bringsPlugin`: whether `run` is to load its own copy with `--plugin-dir`. */
export function pluginAccessUnderRun(place: Place, flags: Flags): PluginAccess & { bringsPlugin?: boolean } {
  if (flags.has('--bare') || flags.has('--safe-mode')) return { reach: 'none' };
  const managed = managedLayers(place.env);
  const access = pluginAccessOf(place, flags, managed);
  if (access.reach === 'none' || access.isRolledOut) return access;
  if (valueIn(managed, 'disableSideloadFlags') !== true) return { ...access, bringsPlugin: true };
  // Claude Code would refuse to start with the flag.
  if (existsSync(pluginFolder(place.env))) return access;
  const cause = 'The managed setting disableSideloadFlags forbids a plugin for one run.';
  return limited('none', cause, `Try \`economizer install claude-code\`. ${rollOutFix}`);
}
