import { join } from 'node:path';
import { cliPath } from '../harness/cli';
import { until } from '../harness/until';
import { pi } from './pi/driver';
import { useStage } from './suite/stage';
import { inTerminal } from './suite/terminal';

const stage = useStage(pi);

it('the next conversation reports a new file that the person committed after leaving the agent', async () => {
  const world = await stage.world();
  world.play([{ calls: [pi.write(join(world.folder, 'quarterly-zebra.ts'), 'export {};\n')] }]);
  const terminal = inTerminal(world, [process.execPath, cliPath, 'run', '--', 'pi', 'Write it.']);
  try {
    await until('the task arrives', () => world.line.tasks()[0]?.end);
    await terminal.submit('/quit');
    await terminal.exited();
  } finally {
    await terminal.stop();
  }
  expect(world.line.tasks()[0].end!.commits).toEqual([]);

  world.git('add', '.');
  world.git('commit', '-m', 'Add it');
  await world.run(pi.headless('Look around.'));
  await until('the commit is reported', () => world.line.tasks()[0].end!.commits!.length > 0);
  expect(world.line.tasks()[0].end!.commits).toContain(world.git('rev-parse', 'HEAD').toString().trim());
  expect(stage.stored()).not.toContain('zebra');
});
