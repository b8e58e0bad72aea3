import type { CliCommand } from '../terminal/command';
import { modeOption } from '../terminal/options';

const work = () => import('./config');

export function registerConfig(program: CliCommand): void {
  const config = program.command('config').description('Show or change settings.');
  const subcommand = (usage: string, description: string, isDefault = false): CliCommand =>
    config
      .command(usage, { isDefault })
      .description(description)
      .option('--repo <pattern>', 'a repository; to set, also a pattern with * (default: all)')
      .addOption(modeOption('for levers.* only'));

  subcommand('show [name]', 'Show the settings in force, or those that start with a name (the default).', true).reports(
    work,
    'show',
  );
  subcommand(
    'set <name> <value>',
    'Change a setting. The value is a word, a number, a list with commas, or JSON.',
  ).reports(work, 'set');
  subcommand('unset <name>', 'Undo a `set` with the same options.').reports(work, 'unset');
  config
    .command('capture [patterns...]')
    .description('Show or name the repositories that installed hooks and a bare import may send from other machines.')
    .option('--none', 'capture no repository')
    .reports(work, 'capture');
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
