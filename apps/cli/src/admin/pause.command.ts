import type { CliCommand } from '../terminal/command';
import type { PauseOptions } from './pause';

export function registerPause(program: CliCommand): void {
  const command = (name: string, description: string): CliCommand =>
    program
      .command(name)
      .description(description)
      .option('--repo <pattern>', 'a repository, or a pattern with * (default: all)')
      .option('--json', 'print JSON');

  command('pause', 'The kill switch: turn every lever off, and leave the settings alone.')
    .examples({
      pause: 'Everywhere',
      "pause --repo 'github.com/acme/*'": 'In some repositories',
    })
    .action(async (options: PauseOptions) => (await import('./pause')).pauseLevers(options));
  command('resume', 'Undo a `pause` with the same options.')
    .examples({ resume: 'Go back to the settings' })
    .action(async (options: PauseOptions) => (await import('./pause')).resumeLevers(options));
}
