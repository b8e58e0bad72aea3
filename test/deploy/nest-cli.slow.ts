import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { clusterPrograms, type Servers, startServers } from '../../scripts/cluster/servers';
import { startCluster, untilReady } from '../../scripts/cluster/services';
import { projectRoot } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { learnFromOneTask } from './one-task';

jest.setTimeout(600_000);

describeWith(clusterPrograms, "Nest's command line", () => {
  // A copy of the sources, since one test edits them.
  const cwd = scratchFolder();
  const nest = join(projectRoot, 'node_modules/.bin/nest');
  const token = 'an-admin-token-for-this-test-only';
  let servers: Servers;
  let env: Record<string, string>;

  beforeAll(async () => {
    for (const name of ['apps', 'libs', 'nest-cli.json', 'package.json', 'tsconfig.json', 'tsconfig.build.json'])
      cpSync(join(projectRoot, name), join(cwd, name), { recursive: true });
    for (const name of ['node_modules', 'dist']) symlinkSync(join(projectRoot, name), join(cwd, name));
    servers = await startServers(scratchFolder());
    env = { ...servers.env, ECONOMIZER_ADMIN_TOKEN: token };
  });
  afterAll(() => servers?.stop());

  it('builds services that work together', async () => {
    execFileSync(nest, ['build'], { cwd });
    const launch = (service: string) => ({
      command: [process.execPath, `.cache/nest/apps/${service}/src/main.js`],
      cwd,
    });
    const cluster = await startCluster({ env, launch });
    try {
      expect(await learnFromOneTask(cluster.url, token)).toMatchObject({ closed: 1 });
    } finally {
      await cluster.stop();
    }
  });

  it('starts a service, and starts it again with a change to a library', async () => {
    const port = await freePort();
    const watcher = new Daemon({
      name: 'nest start',
      command: [nest, 'start', '--watch', 'tool-stats', '--no-shell'],
      cwd,
      env: { ...env, ECONOMIZER_HOST: '127.0.0.1', ECONOMIZER_PORT: String(port) },
      started: /"msg":"listening"/,
    });
    await watcher.start();
    try {
      appendFileSync(join(cwd, 'libs/tools/src/learner.ts'), "console.log('The library has changed.');\n");
      await until('the change runs', () => watcher.output.includes('The library has changed.'), 300_000);
      expect(await untilReady(`http://127.0.0.1:${port}`)).toBe(true);
    } finally {
      await watcher.stop();
    }
  });
});
