import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { Redis } from 'ioredis';
import { BullJobs } from '@economizer/platform/cluster/jobs';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { programPath } from '../../scripts/packages/programs';
import { newCertificate } from '../harness/certificate';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';

const password = 'a@b,c';
const credentials = `:${encodeURIComponent(password)}@`;

const { key, cert } = newCertificate('localhost');

/** With TLS a node has no plain port, and is known only by the name in its certificate. */
function describeJobs(scheme: 'redis' | 'rediss') {
  const isTls = scheme === 'rediss';
  const host = isTls ? 'localhost' : '127.0.0.1';
  const listening = (port: number) =>
    isTls
      ? [
          'port 0',
          `tls-port ${port}`,
          `tls-cert-file ${cert}`,
          `tls-key-file ${key}`,
          `tls-ca-cert-file ${cert}`,
        ].concat(['tls-auth-clients no', 'tls-cluster yes', 'tls-replication yes'])
      : [`port ${port}`];

  // NODE_EXTRA_CA_CERTS does this for a service, but is read only when a process starts.
  const { connect } = tls;
  beforeEach(() => {
    jest.spyOn(tls, 'connect').mockImplementation((options: any) => connect({ ...options, ca: readFileSync(cert) }));
  });
  const cleanUps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    jest.restoreAllMocks();
  });

  async function startNode(settings: string[], ...flags: string[]) {
    const [cwd, port] = [scratchFolder(), await freePort()];
    const all = ['bind 127.0.0.1', ...listening(port), `requirepass "${password}"`, ...settings];
    writeFileSync(join(cwd, 'node.conf'), all.join('\n'));
    const command = [programPath('redis'), 'node.conf', ...flags];
    const server = new Daemon({ name: 'Redis', command, cwd, started: /Ready to accept|\+monitor/ });
    await server.start();
    const client = new Redis({ host, port, password, tls: isTls ? {} : undefined, enableReadyCheck: false });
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
    const clustered = [
      'cluster-enabled yes',
      `cluster-announce-hostname ${isTls ? host : '""'}`,
      `cluster-preferred-endpoint-type ${isTls ? 'hostname' : 'ip'}`,
    ];
    const busPort = await freePort();
    const holder = await startNode([...clustered, `cluster-port ${busPort}`]);
    const entry = await startNode([...clustered, `cluster-port ${await freePort()}`]);
    await holder.client.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
    await entry.client.call('CLUSTER', 'MEET', '127.0.0.1', holder.port, busPort);
    for (const { client } of [holder, entry]) {
      await until('the cluster is up', async () => (await client.cluster('INFO')).includes('cluster_state:ok'));
    }
    expect(await runOneJob(`${scheme}+cluster://${credentials}${host}:${entry.port}`)).toEqual(['data']);
  });

  it('run on the master that a sentinel names, with the first sentinel down', async () => {
    const master = await startNode([]);
    const watch = [
      'sentinel resolve-hostnames yes',
      'sentinel announce-hostnames yes',
      `sentinel monitor main ${host} ${master.port} 1`,
      `sentinel auth-pass main "${password}"`,
    ];
    const sentinel = await startNode(watch, '--sentinel');
    const url = `${scheme}+sentinel://${credentials}${host}:${await freePort()}/main?node=${host}:${sentinel.port}`;
    expect(await runOneJob(url)).toEqual(['data']);
    expect(await master.client.dbsize()).toBeGreaterThan(0);
  });

  if (!isTls) return;
  it('run on one server, and not on one whose certificate names another host', async () => {
    const { port } = await startNode([]);
    expect(await runOneJob(`rediss://${credentials}localhost:${port}`)).toEqual(['data']);

    const errors: Error[] = [];
    const jobs = new BullJobs(`rediss://${credentials}127.0.0.1:${port}`, (error) => errors.push(error as Error));
    cleanUps.push(() => jobs.close());
    await jobs.tried;
    expect([jobs.reachable, errors[0].message]).toEqual([false, expect.stringContaining("certificate's altnames")]);
  });
}

describeWith(['redis'], 'model jobs', () => describeJobs('redis'));
describeWith(['redis'], 'model jobs over TLS', () => describeJobs('rediss'));
