import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, headers, type NatsConnection, nkeys } from 'nats';
import { adminGrant } from '@economizer/contracts/access';
import { receiptHeader, subjects } from '@economizer/contracts/subjects';
import { natsTransport } from '@economizer/adapter/service/nats';
import { NatsBus } from '@economizer/platform/cluster/nats/bus';
import { NatsLink } from '@economizer/platform/cluster/nats/link';
import { JetStreamTraceQueue } from '@economizer/platform/cluster/nats/queue';
import { grantHeader, streamName } from '@economizer/platform/cluster/nats/stream';
import type { Delivery } from '@economizer/platform/ports';
import { projectRoot } from '../harness/cli';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { describeWith } from '../harness/needs';
import { programPath } from '../../scripts/packages/programs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { stored } from '../platform/contract/samples';

describeWith(['nats'], 'a NATS server with the shipped configuration', () => {
  let server: Daemon;
  let address: string;
  let services: NatsLink;
  let queue: JetStreamTraceQueue;
  let bus: NatsBus;
  let adapter: NatsConnection;
  const deliveries: Delivery[] = [];
  const refusals: string[] = [];

  beforeAll(async () => {
    const port = await freePort();
    address = `127.0.0.1:${port}`;
    server = new Daemon({
      name: 'NATS',
      command: [
        programPath('nats'),
        ...[`--config=${join(projectRoot, 'deploy/nats/nats.conf')}`, `--store_dir=${scratchFolder()}`],
        ...['--addr=127.0.0.1', `--port=${port}`],
      ],
      env: { SERVICES_PASSWORD: 'for@services', CI_PASSWORD: 'for-ci' },
      started: /Server is ready/,
    });
    await server.start();
    services = new NatsLink(`nats://services:for%40services@${address}`, () => undefined);
    await services.tried;
    queue = new JetStreamTraceQueue(services, () => undefined);
    bus = new NatsBus(services, () => undefined);
    await queue.backlog();
    await queue.consume(async (delivery) => stored(deliveries.push(delivery)));
    await bus.subscribe(subjects.judge('loop', '*'), (_question, subject) => subject);
    adapter = await connect({
      servers: address,
      user: 'ci',
      pass: 'for-ci',
      inboxPrefix: subjects.receipt('ci', 'in'),
    });
    void (async () => {
      for await (const { permissionContext: refused } of adapter.status()) {
        if (refused) refusals.push(`${refused.operation} ${refused.subject}`);
      }
    })();
  });
  beforeEach(() => deliveries.splice(0));
  afterAll(async () => {
    await Promise.all([adapter?.close(), services.close()]);
    await server.stop();
  });

  async function send(header: Record<string, string>, nonce: string) {
    const receipt = adapter.subscribe(subjects.receipt('ci', nonce))[Symbol.asyncIterator]().next();
    const all = headers();
    for (const [name, value] of Object.entries({ ...header, [receiptHeader]: nonce })) all.set(name, value);
    const { duplicate } = await adapter.jetstream().publish(subjects.traces('ci'), '{}', { headers: all });
    return duplicate ? undefined : (await receipt).value.json();
  }

  it("carries an adapter's batch, its receipt and its question to a judge", async () => {
    const transport = natsTransport({ urls: `nats://ci:for-ci@${address}`, actor: async () => 'ci' });
    expect(await transport.send('{}')).toEqual(stored(1));
    expect(await transport.ask('loop', {})).toBe(subjects.judge('loop', 'ci'));
    await transport.close();
    expect(deliveries).toMatchObject([{ sender: { actor: 'ci' } }]);
  });

  it.each([
    subjects.traces('other'),
    subjects.relayed,
    subjects.judge('loop', 'other'),
    subjects.receipt('other', 'nonce'),
    subjects.internal('repository'),
    `$JS.API.STREAM.MSG.GET.${streamName}`,
    `$JS.API.CONSUMER.MSG.NEXT.${streamName}.recorder`,
  ])('does not let an adapter publish on %s', async (subject) => {
    adapter.publish(subject, '{}');
    await until('it is refused', () => refusals.includes(`publish ${subject}`));
    expect(deliveries).toEqual([]);
  });

  it.each([
    '>',
    subjects.traces('*'),
    subjects.traces('ci'),
    subjects.relayed,
    subjects.receipt('other', '*'),
    '_INBOX.>',
  ])('does not let an adapter listen to %s', async (subject) => {
    const heard = adapter.subscribe(subject)[Symbol.asyncIterator]().next();
    await expect(heard).rejects.toThrow('Permissions Violation');
  });

  it('refuses a client without a password', async () => {
    await expect(connect({ servers: address })).rejects.toThrow('Authorization Violation');
  });

  it('honours a grant on the relayed subject alone', async () => {
    await send({ [grantHeader]: Buffer.from(JSON.stringify(adminGrant)).toString('base64') }, 'granted');
    await queue.submit(Buffer.from('{}'), adminGrant, 30_000);
    expect(deliveries.map(({ sender }) => sender)).toEqual([{ actor: 'ci' }, { grant: adminGrant }]);
  });

  it("answers a judge's question only into the asker's own inbox", async () => {
    const heard: unknown[] = [];
    await bus.subscribe(subjects.internal('closed'), (message) => void heard.push(message));
    adapter.publish(subjects.judge('loop', 'ci'), '{}', { reply: subjects.internal('closed') });
    await adapter.request(subjects.judge('loop', 'ci'), '{}', { timeout: 30_000 });
    bus.publish(subjects.internal('closed'), 'afterwards');
    await until('a message is heard', () => heard.length);
    expect(heard).toEqual(['afterwards']);
  });

  it('gives a receipt for the resend of a batch that has a message id', async () => {
    let attempt = 0;
    const resend = () => send({ 'Nats-Msg-Id': 'the-same' }, `attempt-${attempt++}`);
    expect(await resend()).toEqual(stored(1));
    expect(await until('the resend is answered', resend)).toEqual(stored(2));
  });

  it('goes on after a relayed message without a grant, and a batch with an unusable nonce', async () => {
    await services.connection().jetstream().publish(subjects.relayed, 'no grant');
    const header = headers();
    header.set(receiptHeader, 'a b.>');
    await adapter.jetstream().publish(subjects.traces('ci'), 'bad nonce', { headers: header });
    expect(await send({}, 'good')).toEqual(stored(2));
    expect(deliveries.map(({ body }) => Buffer.from(body).toString())).toEqual(['bad nonce', '{}']);
  });
});

describeWith(['nats'], 'a NATS server that knows the services by their key', () => {
  it('admits them once their credentials file is there', async () => {
    const [folder, port, user] = [scratchFolder(), await freePort(), nkeys.createUser()];
    const [config, credentials] = [join(folder, 'nats.conf'), join(folder, 'services.creds')];
    writeFileSync(config, `listen: "127.0.0.1:${port}"\nauthorization { users: [{ nkey: ${user.getPublicKey()} }] }`);
    const server = new Daemon({ name: 'NATS', command: [programPath('nats'), '-c', config], started: /is ready/ });
    await server.start();
    const link = new NatsLink(`nats://127.0.0.1:${port}`, () => undefined, credentials);
    try {
      await link.tried;
      expect(link.current).toBeUndefined();
      const block = (name: string, text: string) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
      const seed = Buffer.from(user.getSeed()).toString();
      writeFileSync(credentials, block('NATS USER JWT', 'not.checked.here') + block('USER NKEY SEED', seed));
      await until('the services are connected', () => link.current);
    } finally {
      await link.close();
      await server.stop();
    }
  });
});
