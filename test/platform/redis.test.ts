import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { BullJobs } from '@economizer/platform/cluster/jobs';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { programPath } from '../../scripts/packages/programs';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';

const password = 'a@b,c';
const credentials = `:${encodeURIComponent(password)}@`;

describeWith(['redis'], 'model jobs', () => {
  const cleanUps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  async function startNode(settings: string[], ...flags: string[]) {
    const [cwd, port] = [scratchFolder(), await freePort()];
    const all = ['bind 127.0.0.1', `port ${port}`, `requirepass "${password}"`, ...settings];
    writeFileSync(join(cwd, 'node.conf'), all.join('\n'));
    const command = [programPath('redis'), 'node.conf', ...flags];
    const server = new Daemon({ name: 'Redis', command, cwd, started: /Ready to accept|\+monitor/ });
    await server.start();
    const client = new Redis({ host: '127.0.0.1', port, password, enableReadyCheck: false });
    cleanUps.push(
      () => server.kill(),
      () => client.disconnect(),
    );
    return { port, client };
  }

  async function runOneJob(url: string) {
    const jobs = new BullJobs(url, () => undefined);
    cleanUps.push(() => jobs.close());
    const done: unknown[] = [];
    await until('Redis is reached', () => jobs.reachable);
    await jobs.work('queue', { concurrency: 1, perMinute: 60 }, async ({ data }) => void done.push(data));
    await jobs.add('queue', 'id', 'data', { attempts: 1, delayMs: 1 });
    await until('the job is done', () => done.length);
    return done;
  }

  it('run on a cluster, entered through a node that does not hold their keys', async () => {
    const busPort = await freePort();
    const holder = await startNode(['cluster-enabled yes', `cluster-port ${busPort}`]);
    const entry = await startNode(['cluster-enabled yes', `cluster-port ${await freePort()}`]);
    await holder.client.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
    await entry.client.call('CLUSTER', 'MEET', '127.0.0.1', holder.port, busPort);
    for (const { client } of [holder, entry]) {
      await until('the cluster is up', async () => (await client.cluster('INFO')).includes('cluster_state:ok'));
    }
    expect(await runOneJob(`redis+cluster://${credentials}127.0.0.1:${entry.port}`)).toEqual(['data']);
  });

  it('run on the master that a sentinel names, with the first sentinel down', async () => {
    const master = await startNode([]);
    const watch = [`sentinel monitor main 127.0.0.1 ${master.port} 1`, `sentinel auth-pass main "${password}"`];
    const sentinel = await startNode(watch, '--sentinel');
    const url = `redis+sentinel://${credentials}127.0.0.1:${await freePort()}/main?node=127.0.0.1:${sentinel.port}`;
    expect(await runOneJob(url)).toEqual(['data']);
    expect(await master.client.dbsize()).toBeGreaterThan(0);
  });
});
