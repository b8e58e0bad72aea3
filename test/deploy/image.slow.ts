import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Cluster, startCluster } from '../../scripts/cluster/services';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';
import { buildWithoutEngine, type Stage } from './dockerfile';
import { learnFromOneTask } from './one-task';

describeWith([...clusterPrograms, 'node24'], "what the image's build steps make", () => {
  let image: Stage;
  beforeAll(() => void (image = buildWithoutEngine('deploy/Dockerfile')), 900_000);

  it('holds no source and no build tool, and names a user other than root', () => {
    expect(readdirSync(image.folder)).toEqual(['bin', 'dist', 'node_modules', 'package.json']);
    expect(
      ['jest', 'esbuild', 'typescript'].filter((name) => existsSync(join(image.folder, 'node_modules', name))),
    ).toEqual([]);
    expect(image).toMatchObject({ user: '1000:1000', command: ['node', 'dist/api.js'] });
  });

  it('runs every service, and the command line from its PATH', async () => {
    const servers = await startServers(scratchFolder());
    const token = 'the-admin-token-of-this-test';
    let cluster: Cluster | undefined;
    try {
      cluster = await startCluster({
        env: { ...servers.env, ECONOMIZER_ADMIN_TOKEN: token },
        launch: (service) => ({ command: ['node', `dist/${service}.js`], cwd: image.folder, env: image.env }),
      });
      await learnFromOneTask(cluster.url, token);
      const env = { ...image.env, HOME: scratchFolder(), ECONOMIZER_URL: cluster.url, ECONOMIZER_TOKEN: token };
      const savings = execFileSync('economizer', ['savings', '--json'], { env, cwd: env.HOME, encoding: 'utf8' });
      expect(JSON.parse(savings)).toMatchObject({ tasks: 1, tokens: { input: 10, output: 5 } });
    } finally {
      await cluster?.stop();
      await servers.stop();
    }
  });
});
