import { pluginSource } from '../../host/hook-command';

/** The plugin, by each file's path in its folder. */
export function pluginFiles(): [name: string, content: string][] {
  const manifest = {
    name: 'economizer',
    description: "Applies this repository's Economizer policy, and traces each task.",
  };
  return [
    ['.claude-plugin/plugin.json', `${JSON.stringify(manifest, null, 2)}\n`],
    ['hooks/hooks.json', `${JSON.stringify({ modules: ['./economizer.js'] })}\n`],
    ['hooks/economizer.js', pluginSource('claude-code')],
  ];
}
