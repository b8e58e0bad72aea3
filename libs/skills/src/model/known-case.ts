import type { Command } from '../detectors/commands';
import type { RecentTask } from '../recent';

const ran = (line: string): Command => ({ names: [line.split(' ')[0] ?? '', line], line, folder: '.', status: 'ok' });

const noScript: Command = {
  ...ran('npm test'),
  status: 'failed',
  missing: 'npm test',
  error: 'npm error Missing script: "test"',
};

function task(edited: string, ...commands: Command[]): RecentTask {
  const who = { actor: 'fleet', trusted: true, agent: 'any', environment: '' };
  const origin = { task: edited, conversation: edited, at: 0, ...who, edits: [edited], late: false };
  return { origin, commands };
}

/** Three made-up tasks with one plain fact in them, for checking a model. */
export const knownCaseTasks = [
  task('src/cart.js', ran('grep'), noScript, ran('make check')),
  task('docs/setup.md', ran('cat'), ran('git diff')),
  task('src/tax.js', noScript, ran('cat'), ran('make check'), ran('git status')),
];
