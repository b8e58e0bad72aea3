import { checkCap, listAlerts, setBudget, setWebhook } from '@economizer/contracts/api/budgets';
import { sendEvents } from '@economizer/contracts/api/ingest';
import { ApiClient } from '@economizer/network/api-client';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';
import { type Cluster, startCluster, untilReady } from '../../scripts/cluster/services';
import { claude } from '../agents/claude-code/driver';
import { newWorld, type World } from '../agents/suite/world';
import { taskPart } from '../harness/batches';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { capText } from './cap';
import { percentsIn, type Receiver, startReceiver } from './receiver';
import { costing } from './spend';

const token = 'the-admin-token-of-this-test';

describeWith(clusterPrograms, 'budgets in a cluster with two replicas', () => {
  let servers: Awaited<ReturnType<typeof startServers>>;
  let cluster: Cluster, apis: ApiClient[], receiver: Receiver, world: World;

  beforeAll(async () => {
    [servers, receiver] = await Promise.all([startServers(scratchFolder()), startReceiver()]);
    const env = { ...servers.env, ECONOMIZER_ADMIN_TOKEN: token, ECONOMIZER_SWEEP_SECONDS: '0.3' };
    cluster = await startCluster({ env, replicas: 2, services: ['api', 'recorder', 'ledger'] });
    apis = cluster.of('api').map(({ url }) => new ApiClient(url, token));
    world = await newWorld(claude, { url: cluster.url, token });
  }, 180_000);
  afterAll(async () => {
    await Promise.all([cluster?.stop(), world?.stop(), receiver?.stop()]);
    await servers?.stop();
  });

  /** Through both replicas, as a resend would come. */
  const send = (usd: number, task: object = {}, repo = world.repo) => {
    const parts = [taskPart({ task: { startedAt: Date.now(), ...task }, events: costing(usd) })];
    return Promise.all(apis.map((api) => api.call(sendEvents, { body: { v: 1, repo, parts } })));
  };
  const delivered = (count: number) =>
    until(`${count} alerts are delivered`, async () => {
      const { alerts } = await apis[1].call(listAlerts, { query: {} });
      return alerts.filter(({ deliveredAt }) => deliveredAt).length >= count;
    });
  const reachedOnBoth = () =>
    until('both replicas know of the cap', async () => {
      const answers = await Promise.all(apis.map((api) => api.call(checkCap, { query: { repo: world.repo } })));
      return answers.every(({ reached }) => reached);
    });

  it('send each alert once across a restart and an outage of the webhook, and a cap refuses a real run', async () => {
    await apis[0].call(setWebhook, { body: { url: receiver.url } });
    await apis[1].call(setBudget, { body: { repos: world.repo, monthlyUsd: 300, cap: true } });
    await send(150, { conversation: 'runs-away' });
    await delivered(2);

    receiver.answer = (response) => response.writeHead(503);
    await send(90);
    await until('the alert for 80% has failed', async () =>
      (await apis[0].call(listAlerts, { query: {} })).alerts.some(({ failure }) => failure),
    );
    // The apis end as in a rolling upgrade, and the others as in a crash.
    await Promise.all(
      cluster.replicas.map(({ service, process }) => process.stop(service === 'api' ? 'SIGTERM' : 'SIGKILL')),
    );
    receiver.answer = undefined;
    await Promise.all(cluster.replicas.map(({ process }) => process.start()));
    await Promise.all(cluster.replicas.map(({ url }) => untilReady(url)));
    await delivered(3);

    // The real run's own cost reaches the cap.
    await send(45, { conversation: 'runs-away', prompt: 1 });
    world.play([{ text: 'Done.', usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 1_900_000 } }]);
    const args = [...claude.headless('Mend the parser.'), '--model', 'claude-sonnet-4-5'];
    expect(await world.run(args)).toMatchObject({ code: 0 });
    await reachedOnBoth();
    world.play();
    const reason = expect.stringContaining(`Claude Code was not started. ${capText(world.repo)}`);
    expect(await world.run(args)).toMatchObject({ code: 75, stdout: '', stderr: reason });
    expect(world.model.requests).toEqual([]);

    await delivered(4);
    // Alerts go in order, so a repeat would come before this one.
    await send(120, {}, 'example.com/acme/last');
    await delivered(5);
    expect(percentsIn(receiver.about(`cap for ${world.repo}`))).toEqual([50, 80, 100]);
    expect([receiver.about('Runaway').length, receiver.taken.length]).toEqual([2, 5]);
  });

  it('never keep a run from starting while the service is away, whatever it last said', async () => {
    await reachedOnBoth();
    world.line.fault = 'down';
    world.play();
    const env = { ECONOMIZER_FLUSH_MS: '0' };
    expect(await world.run(claude.headless('Mend the parser.'), { env })).toMatchObject({ code: 0 });
    expect(world.requests()).toHaveLength(1);
  });
});
