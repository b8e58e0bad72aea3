import { levers } from '@economizer/levers/registry';
import { pluginSource } from '../../host/hook-command';
import { commandHooks } from './command-hooks';
import type { Reach } from './messages';

export const jsonText = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Claude Code lists the variables that a mod writes, so it wants each one spelled out in the mod's source. */
function variableSetter(): string {
  const names = new Set(levers.flatMap(({ agents }) => agents['claude-code']?.variables ?? []));
  const cases = Array.from(names, (name) => `  if (name === "${name}") return $.env.set("${name}", value);\n`);
  return `\nasync function setVariable($, name, value) {\n${cases.join('')}}\n`;
}

/** The plugin, by each file's path in its folder. It has no mod where that would be refused. */
export function pluginFiles(reach: Reach): [name: string, content: string][] {
  const hasMod = reach !== 'hooks';
  const manifest = {
    name: 'economizer',
    description: "Applies this repository's Economizer policy, and traces each task.",
  };
  const hooks = { ...(hasMod && { modules: ['./economizer.js'] }), hooks: commandHooks(hasMod) };
  return Object.entries({
    '.claude-plugin/plugin.json': jsonText(manifest),
    'hooks/hooks.json': jsonText(hooks),
    ...(hasMod && { 'hooks/economizer.js': pluginSource('claude-code') + variableSetter() }),
  });
}
