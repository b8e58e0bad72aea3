import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';
import type { JsonOption } from '../terminal/report';
import type { ConfigOptions } from './config';

export function registerConfig(program: CliCommand): void {
  const config = program.command('config').description('Show or change settings.');
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    config
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <pattern>', 'a repository; to set, also a pattern with * (default: all)')
      .addOption(modeOption('for levers.* only'))
      .option('--json', 'print JSON');

  subcommand('show [name]', 'Show the settings in force, or those that start with a name (the default).', true).action(
    async (name: string | undefined, options: ConfigOptions) => (await import('./config')).show(name, options),
  );
  subcommand('set <name> <value>', 'Change a setting. The value is a word, a number or JSON.').action(
    async (name: string, value: string, options: ConfigOptions) => (await import('./config')).set(name, value, options),
  );
  subcommand('unset <name>', 'Undo a `set` with the same options.').action(
    async (name: string, options: ConfigOptions) => (await import('./config')).set(name, 'null', options),
  );
  config
    .command('capture [patterns...]')
    .description('Show or name the repositories that installed hooks and a bare import may send from other machines.')
    .option('--none', 'capture no repository')
    .option('--json', 'print JSON')
    .action(async (patterns: string[], options: JsonOption & { none?: boolean }) =>
      (await import('./config')).capture(patterns, options),
    );
  config.examples(
    {
      'config set levers.all observe': 'A pilot: decide and record, but touch no agent',
      "config set levers.skills off --repo 'github.com/acme/legacy-*'": 'One lever, in some repositories',
      'config set preset paper --repo github.com/acme/shop': "The paper's method and constants",
      "config capture 'github.com/acme/*'": "Let developers' machines send the company's repositories",
    },
    { shared: true },
  );
}
