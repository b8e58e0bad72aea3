import { join } from 'node:path';
import { fields } from '@economizer/traces/fields';
import { rollOutUrl } from '../../connection';
import { ok, problem } from '../../doctor/finding';
import type { Change } from '../../install/changes';
import type { Env } from '../../options';
import type { CommandLine, Exporter, Finding, Installer, InstallTarget } from '../agent';
import type { Reach } from './messages';
import { jsonText, pluginFiles } from './plugin-files';
import { probeReach } from './probe';
import { type PluginAccess, pluginAccessOf, pluginFolder, rollOutFix } from './reach';
import { managedFolder, settingsLayers } from './settings';
import { setsTelemetry, telemetrySettings } from './telemetry';

/** What is lost at each reach, the widest reach first. */
const losses: Record<Reach, string> = {
  full: '',
  guarded: 'Traces, skills, masks and the loop guard work. In a terminal, what a compaction costs is not counted.',
  hooks:
    'Traces, skills and the loop guard work. Source views are lost, and so are masks and the cache lifetime, which `run` and --launcher still set.',
  none: 'No task is traced or given a policy. `run` and --launcher still trace, mask and stop, but give no skills or redirects.',
};
const widths = Object.keys(losses);

const placeOf = ({ env, home, root }: InstallTarget): Omit<CommandLine, 'args'> => ({ env, cwd: root ?? home });

const pluginIn = (folder: string, reach: Reach): Change[] =>
  pluginFiles(reach).map(([name, content]) => ({ file: join(folder, name), content }));

/** For a limit that the probe has found, and that no settings file on this disk shows. */
function probedAccess(reach: Reach, { isRolledOut }: PluginAccess): PluginAccess {
  const causes = {
    full: '',
    guarded: 'Claude Code keeps some events from the mod.',
    hooks: "Claude Code refuses the plugin's mod, so the loop guard also cannot redirect.",
    none: 'Claude Code does not run the plugin. A managed setting such as strictKnownMarketplaces may forbid it.',
  };
  const fix = isRolledOut
    ? 'An administrator must allow the marketplace, or write the roll-out again with the paths that this machine has.'
    : rollOutFix;
  return { reach, limit: { cause: causes[reach], fix } };
}

async function checkPolicy(target: InstallTarget): Promise<Finding[]> {
  const expected = pluginAccessOf(placeOf(target));
  const seen = expected.reach === 'none' ? undefined : await probeReach(target.env, expected);
  const isWorse = seen !== undefined && widths.indexOf(seen) > widths.indexOf(expected.reach);
  const { reach, limit, isRolledOut } = isWorse ? probedAccess(seen, expected) : expected;
  if (isRolledOut) return [ok("Managed settings load Claude Code's plugin for every user.")];
  if (!limit) return [];
  return [
    { level: reach === 'none' ? 'problem' : 'warning', detail: `${limit.cause} ${losses[reach]}`, fix: limit.fix },
  ];
}

/** A marketplace in the folder, and a drop-in, which leaves the organisation's own `managed-settings.json` as it is. */
function rollOut(folder: string, env: Env, exporter?: Exporter): Change[] {
  const path = join(folder, 'economizer');
  const plugins = [{ name: 'economizer', source: './plugin' }];
  const url = rollOutUrl(env);
  const telemetry = exporter && telemetrySettings(exporter);
  const settings = {
    extraKnownMarketplaces: { economizer: { source: { source: 'directory', path } } },
    enabledPlugins: { 'economizer@economizer': true },
    ...telemetry,
    ...(url && { env: { ECONOMIZER_URL: url, ...telemetry?.env } }),
  };
  return [
    ...pluginIn(join(path, 'plugin'), 'full'),
    {
      file: join(path, '.claude-plugin', 'marketplace.json'),
      content: jsonText({ name: 'economizer', owner: { name: 'Economizer' }, plugins }),
    },
    { file: join(folder, 'managed-settings.d', 'economizer.json'), content: jsonText(settings) },
  ];
}

export const installer: Installer = {
  changes: (target) => pluginIn(pluginFolder(target.env, target.root), pluginAccessOf(placeOf(target)).reach),

  advice: 'It takes effect in the next Claude Code session.',
  managed: { folder: managedFolder, changes: rollOut, namesItsFolder: true, telemetry: { isSet: setsTelemetry } },
  checkPolicy,

  check(target) {
    const layers = settingsLayers(placeOf(target));
    if (!layers.some((layer) => fields(layer.enabledPlugins)['economizer@skills-dir'] === false)) return [];
    const fix = 'Run `claude plugin enable economizer@skills-dir`.';
    return [problem('The plugin is disabled.', fix)];
  },
};
