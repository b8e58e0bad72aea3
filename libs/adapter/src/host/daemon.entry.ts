// The background host of installed hooks. It also sends what `run` had to leave in the spool. It ends when it is idle.
import { once } from 'node:events';
import { existsSync, rmSync, statSync } from 'node:fs';
import { agentCalled } from '../agents/registry';
import { homeFolder } from '../connection';
import { attempt } from '../files';
import { Service } from '../service/service';
import { Outbox } from '../spool/outbox';
import { daemonSocket } from './address';
import { Host } from './host';
import { relay } from './relay';
import { hookServer } from './server';

const sweepMs = 2_000;
/** A conversation that has been silent for so long is closed. Its next prompt opens it again, with its pin. */
const silenceMs = 60 * 60_000;
/** How long it goes on trying a service that is down. The next conversation tries again. */
const retryMs = 60 * 60_000;
const idleMs = 60_000;

const socket = daemonSocket(process.env);
const hosts = new Map<string, Host>();
const outboxes = new Map<string, Outbox>();
let lastMessageAt = Date.now();

function outboxOf(service: Service): Outbox {
  const key = JSON.stringify([service.spoolFolder, service.connection, service.env.ECONOMIZER_NATS_URL]);
  const outbox = outboxes.get(key) ?? new Outbox(service);
  outboxes.set(key, outbox);
  outbox.wake();
  return outbox;
}

const server = hookServer(async (name, hook) => {
  lastMessageAt = Date.now();
  const agent = agentCalled(name);
  if (!agent) return void outboxOf(new Service(hook.env));
  const host = hosts.get(name) ?? new Host(agent, outboxOf);
  hosts.set(name, host);
  return host.hook(hook);
});

async function leave(): Promise<never> {
  await Promise.all([...hosts.values()].map((host) => host.closeIdle(0)));
  await Promise.all([...outboxes.values()].map((outbox) => outbox.flush(1_000)));
  process.exit(0);
}

async function isNeeded(): Promise<boolean> {
  await Promise.all([...hosts.values()].map((host) => host.closeIdle(silenceMs)));
  const quietMs = Date.now() - lastMessageAt;
  if (quietMs < idleMs || [...hosts.values()].some((host) => host.size > 0)) return true;
  const waiting = await Promise.all([...outboxes.values()].map((outbox) => outbox.spool.list()));
  return quietMs < retryMs && waiting.some((batches) => batches.length > 0);
}

async function main(): Promise<void> {
  const listen = (): Promise<unknown> => once(server.listen(socket), 'listening');
  await listen().catch(async () => {
    const running = await relay(socket, { agent: 'spool', event: 'send', payload: '', env: process.env }).catch(
      () => undefined,
    );
    if (running !== undefined) process.exit(0);
    rmSync(socket, { force: true });
    await listen();
  });
  const inode = (): number | undefined => attempt(() => statSync(socket).ino);
  const own = inode();
  const hasHome = (): boolean => existsSync(homeFolder());
  let wasThere = hasHome();
  outboxOf(new Service(process.env));

  process.on('uncaughtException', () => undefined);
  process.on('SIGTERM', () => void leave());
  process.on('exit', () => inode() === own && rmSync(socket));
  setInterval(() => {
    // The adapter's folder was deleted: exit without writing it again.
    if (wasThere && !hasHome()) process.exit(0);
    wasThere = hasHome();
    void isNeeded().then((needed) => (needed && inode() === own ? undefined : leave()));
  }, sweepMs);
}

void main();
