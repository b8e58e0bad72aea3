import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { fields } from '@economizer/traces/fields';
import { problem } from '../../doctor/finding';
import type { Change } from '../../install/changes';
import type { Exporter, Finding, Installer } from '../agent';
import { hookDefinitions, hookName } from './hooks';
import { configFolder, settingsTexts, systemFolder } from './settings';

const changesIn = (folder: string): Change[] => [
  {
    file: join(folder, 'settings.json'),
    items: hookDefinitions('install').map(([event, value]) => ({ path: ['hooks', event], value })),
  },
];

function telemetryIn(folder: string, { url, token = '' }: Exporter): Change {
  const value = {
    enabled: true,
    target: 'local',
    logPrompts: false,
    otlpProtocol: 'http',
    otlpEndpoint: url,
    otlpHeaders: { Authorization: `Bearer ${token}` },
  };
  return { file: join(folder, 'settings.json'), items: [{ path: ['telemetry'], value, isWhole: true }] };
}

export const installer: Installer = {
  changes: ({ env, root }) => changesIn(root === undefined ? configFolder(env) : join(root, '.gemini')),
  managed: {
    folder: systemFolder,
    changes: (folder, _, exporter) => [...changesIn(folder), ...(exporter ? [telemetryIn(folder, exporter)] : [])],
    telemetry: { text: 'task' },
  },

  advice: 'It takes effect in the next Gemini CLI session, in folders that you trust.',
  needsLauncher: true,

  check({ env, root }) {
    const configs = settingsTexts(env, root).map((text) => fields(fields(parse(text)).hooksConfig));
    const findings: Finding[] = [];
    if (configs.some(({ enabled }) => enabled === false)) {
      findings.push(problem("Gemini CLI's setting hooksConfig.enabled turns all hooks off.", 'Remove the setting.'));
    }
    if (configs.some(({ disabled }) => Array.isArray(disabled) && disabled.includes(hookName))) {
      findings.push(problem('The hooks are disabled.', `In Gemini CLI, enter \`/hooks enable ${hookName}\`.`));
    }
    return findings;
  },
};
