import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../harness/cli';
import { Daemon } from '../../scripts/cluster/daemon';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms } from '../../scripts/cluster/servers';
import { learnFromOneTask } from './one-task';

describeWith(clusterPrograms, 'npm run start:cluster', () => {
  const home = scratchFolder();
  const script = new Daemon({
    name: 'start-cluster',
    command: [process.execPath, '--import=tsx', 'scripts/start-cluster.ts', '--port=0'],
    cwd: projectRoot,
    env: { HOME: home },
    started: /^Economizer runs at/,
  });
  afterAll(() => script.stop());

  it('tells the local command line where it runs, stops cleanly, and keeps its data for the next run', async () => {
    for (const closed of [1, 0]) {
      await script.start();
      const { url, token } = JSON.parse(readFileSync(join(home, '.economizer/server.json'), 'utf8'));
      expect(await learnFromOneTask(url, token)).toMatchObject({ closed });
      await script.stop('SIGINT');
      expect(script.exitCode).toBe(0);
      await expect(fetch(url)).rejects.toThrow();
    }
  });
});
