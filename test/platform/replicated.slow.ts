import * as os from 'node:os';
import { MongoClient } from 'mongodb';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { Daemon, freePort, startAll } from '../../scripts/cluster/daemon';
import { describeWith } from '../harness/needs';
import { programPath } from '../../scripts/packages/programs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, type Servers, startServers } from '../../scripts/cluster/servers';
import { until } from '../harness/until';
import { documentsContract } from './contract/documents';
import { eventStoreContract } from './contract/events';
import { event, range } from './contract/samples';
import { traceStoreContract } from './contract/traces';

describeWith(clusterPrograms, 'the cluster platform on a MongoDB replica set of three', () => {
  const members = new Map<string, Daemon>();
  let servers: Servers;
  let admin: MongoClient;
  let platform: Platform;
  const primary = () => until('there is a primary', async () => (await admin.db().command({ hello: 1 })).primary);

  beforeAll(async () => {
    for (const member of range(3)) {
      const port = await freePort();
      const options = ['--bind_ip=127.0.0.1', `--port=${port}`, '--nounixsocket', `--dbpath=${scratchFolder()}`];
      const command = [programPath('mongodb'), ...options, '--replSet=set', '--wiredTigerCacheSizeGB=0.25'];
      members.set(
        `127.0.0.1:${port}`,
        new Daemon({ name: `member ${member}`, command, started: /Waiting for connections/ }),
      );
    }
    await startAll([...members.values()]);
    const hosts = [...members.keys()];
    admin = new MongoClient(`mongodb://${hosts[0]}/admin`, { directConnection: true, runtimeAdapters: { os } });
    const settings = { electionTimeoutMillis: 2_000, heartbeatIntervalMillis: 500 };
    await admin
      .db()
      .command({ replSetInitiate: { _id: 'set', members: hosts.map((host, _id) => ({ _id, host })), settings } });
    await primary();
    servers = await startServers(scratchFolder());
    platform = await openPlatform({ ...servers.target, mongodbUrl: `mongodb://${hosts.join()}/?replicaSet=set` });
  });
  afterAll(async () => {
    await Promise.all([platform?.close(), admin?.close()]);
    await Promise.all([servers?.stop(), ...[...members.values()].map((member) => member.kill())]);
  });

  describe('event store', () => eventStoreContract(() => platform));
  describe('trace store', () => traceStoreContract(() => platform));
  describe('documents', () => documentsContract(() => platform));

  it('loses and repeats no event when the primary is killed under racing writers', async () => {
    const { events } = platform;
    const victim = members.get(await primary())!;
    const appendOnce = async (key: string) => {
      const head = await events.head('failover');
      return (await events.latest([key])).size > 0 || events.append('failover', [event(head + 1, { key })]);
    };
    const write = async (writer: number) => {
      for (const n of range(20)) await until('the event is stored', () => appendOnce(`${writer}-${n}`));
    };
    const fault = until('some are stored', async () => (await events.head('failover')) > 10).then(() => victim.kill());
    await Promise.all([fault, ...range(4).map(write)]);
    const all = await events.read('failover', 0, 1_000);
    expect(all.map(({ seq }) => seq)).toEqual(range(80));
    expect(new Set(all.map(({ key }) => key)).size).toBe(80);
  });
});
