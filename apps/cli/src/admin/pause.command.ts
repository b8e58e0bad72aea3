import type { CliCommand } from '../terminal/command';

const work = () => import('./pause');

export function registerPause(program: CliCommand): void {
  const command = (name: string, description: string): CliCommand =>
    program
      .command(name)
      .description(description)
      .option('--repo <pattern>', 'a repository, or a pattern with * (default: all)');

  command('pause', 'The kill switch: turn every lever off, and leave the settings alone.')
    .examples({
      pause: 'Everywhere',
      "pause --repo 'github.com/acme/*'": 'In some repositories',
    })
    .reports(work, 'pauseLevers');
  command('resume', 'Undo a `pause` with the same options.')
    .examples({ resume: 'Go back to the settings' })
    .reports(work, 'resumeLevers');
}
