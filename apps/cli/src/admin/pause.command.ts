import type { Command } from 'commander';
import { examples } from '../terminal/text';
import type { PauseOptions } from './pause';

export function registerPause(program: Command): void {
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--repo <pattern>', 'a repository, or a pattern with * (default: all)')
      .option('--json', 'print JSON');

  command('pause', 'The kill switch: turn every lever off, and leave the settings alone.')
    .addHelpText(
      'after',
      examples(['pause', 'Everywhere'], ["pause --repo 'github.com/acme/*'", 'In some repositories']),
    )
    .action(async (options: PauseOptions) => (await import('./pause')).pauseLevers(options));
  command('resume', 'Undo a `pause` with the same options.')
    .addHelpText('after', examples(['resume', 'Go back to the settings']))
    .action(async (options: PauseOptions) => (await import('./pause')).resumeLevers(options));
}
