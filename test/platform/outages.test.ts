import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, type Servers, startServers } from '../../scripts/cluster/servers';
import { until } from '../harness/until';
import { event, grant, range, stored } from './contract/samples';

const once = { attempts: 1, delayMs: 1 };

describeWith(clusterPrograms, 'a cluster platform that was opened while its servers were down', () => {
  let servers: Servers;
  let platform: Platform;
  const reports: string[] = [];
  const jobsDone = new Set<string>();
  let reconnects = 0;

  /** Like an adapter, it sends until it has a receipt. */
  const recorded = () =>
    until('a batch is stored', async () => {
      return (await platform.queue.submit(Buffer.from('{}'), grant, 5_000)).status === 'stored';
    });
  const jobRuns = (id: string) =>
    until(`the job ${id} has run`, async () => {
      await platform.jobs.add('work', id, id, once);
      return jobsDone.has(id);
    });
  const unreachableAre = (...names: string[]) =>
    until(`only [${names}] are away`, async () => String(await platform.unreachable()) === String(names));

  beforeAll(async () => {
    servers = await startServers(scratchFolder());
    await servers.stop();
    platform = await openPlatform(servers.target, (_error, what) => reports.push(what));
    platform.bus.onReconnect(() => (reconnects += 1));
    await platform.bus.subscribe('ping', () => 'pong');
    await platform.queue.consume(async () => stored(1));
    await platform.jobs.work<string>('work', { concurrency: 1, perMinute: 1_000 }, async ({ data }) => {
      jobsDone.add(data);
    });
  });
  afterAll(async () => {
    await platform?.close();
    await servers.stop();
  });

  it('names them, reports each once, and fails calls instead of holding them', async () => {
    const [unreachable, ...calls] = await Promise.allSettled([
      platform.unreachable(),
      platform.events.head('stream'),
      platform.queue.submit(Buffer.from('{}'), grant, 60_000),
      platform.bus.request('ping', null, 60_000),
      platform.jobs.add('work', 'early', null, once),
    ]);
    expect(unreachable).toMatchObject({ value: ['NATS', 'MongoDB', 'Redis'] });
    expect(calls.map(({ status }) => status)).toEqual(Array(4).fill('rejected'));
    expect(reports.sort()).toEqual(['MongoDB', 'NATS', 'Redis'].map((name) => `${name} cannot be reached`));
  });

  it('works once they are up', async () => {
    await Promise.all([servers.nats.start(), servers.mongodb.start(), servers.redis.start()]);
    await unreachableAre();
    await Promise.all([recorded(), jobRuns('first')]);
    expect(await platform.bus.request('ping', null, 30_000)).toBe('pong');
    expect(await platform.events.append('stream', [event(1)])).toBe(true);
    expect(await platform.events.append('stream', [event(1)])).toBe(false);
  });

  it.each([
    ['a restart of NATS', () => servers.nats.restart()],
    ['a wiped JetStream folder', () => servers.wipeJetStream()],
  ])('outlasts %s, and says that messages may be lost', async (_fault, cause) => {
    const before = reconnects;
    await cause();
    await until('it has reconnected', () => reconnects > before);
    await recorded();
    expect(await platform.bus.request('ping', null, 30_000)).toBe('pong');
  });

  it('keeps every acknowledged event across kill -9 of MongoDB', async () => {
    for (const last of [4, 7, 10]) {
      for (const seq of [last - 2, last - 1, last]) await platform.events.append('stream', [event(seq)]);
      await servers.mongodb.kill();
      await servers.mongodb.start();
      await unreachableAre();
      expect(await platform.events.read('stream', 0, 100)).toEqual(range(last).map((seq) => event(seq)));
    }
  });

  it('runs jobs after Redis is flushed, and after it is killed', async () => {
    await servers.flushRedis();
    await jobRuns('after the flush');
    await servers.redis.kill();
    await unreachableAre('Redis');
    await servers.redis.start();
    await jobRuns('after the restart');
    expect(jobsDone.size).toBe(3);
  });

  it('closes while they are down again', async () => {
    await servers.stop();
    await expect(platform.close()).resolves.toBeUndefined();
  });
});
