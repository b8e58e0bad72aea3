import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Daemon, freePort, startAll } from './daemon';
import { programPath } from '../packages/programs';

export const clusterPrograms = ['nats', 'mongodb', 'redis'] as const;

export interface Servers {
  nats: Daemon;
  mongodb: Daemon;
  redis: Daemon;
  target: Record<'natsUrl' | 'mongodbUrl' | 'redisUrl', string>;
  /** The same addresses, as a service's variables. */
  env: Record<string, string>;
  /** Kills NATS, and starts it again without its streams. */
  wipeJetStream: () => Promise<void>;
  flushRedis: () => Promise<void>;
  stop: () => Promise<void>;
}

/** NATS with JetStream, MongoDB and Redis on free loopback ports. Each keeps its port and its data when restarted. */
export async function startServers(folder: string): Promise<Servers> {
  const [natsPort, mongodbPort, redisPort] = [await freePort(), await freePort(), await freePort()];
  const [natsData, mongodbData] = [join(folder, 'nats'), join(folder, 'mongodb')];
  mkdirSync(mongodbData, { recursive: true, mode: 0o700 });

  const nats = new Daemon({
    name: 'NATS',
    command: [programPath('nats'), '--addr=127.0.0.1', `--port=${natsPort}`, '--jetstream', `--store_dir=${natsData}`],
    started: /Server is ready/,
  });
  const mongodb = new Daemon({
    name: 'MongoDB',
    command: [
      programPath('mongodb'),
      ...['--bind_ip=127.0.0.1', `--port=${mongodbPort}`, '--nounixsocket', `--dbpath=${mongodbData}`],
      ...['--wiredTigerCacheSizeGB=0.5', '--setParameter=diagnosticDataCollectionEnabled=false'],
    ],
    started: /Waiting for connections/,
  });
  const redis = new Daemon({
    name: 'Redis',
    command: [programPath('redis'), '--bind', '127.0.0.1', '--port', String(redisPort), '--save', ''],
    cwd: folder,
    started: /Ready to accept connections/,
  });
  const all = [nats, mongodb, redis];
  // Alone at first: its lock on the folder keeps a second set of servers out.
  await mongodb.start();
  await startAll(all);

  const target = {
    natsUrl: `nats://127.0.0.1:${natsPort}`,
    mongodbUrl: `mongodb://127.0.0.1:${mongodbPort}/economizer`,
    redisUrl: `redis://127.0.0.1:${redisPort}`,
  };
  return {
    nats,
    mongodb,
    redis,
    target,
    env: {
      ECONOMIZER_NATS_URL: target.natsUrl,
      ECONOMIZER_MONGODB_URL: target.mongodbUrl,
      ECONOMIZER_REDIS_URL: target.redisUrl,
    },
    async wipeJetStream() {
      await nats.kill();
      rmSync(natsData, { recursive: true, force: true });
      await nats.start();
    },
    async flushRedis() {
      await once(connect(redisPort, '127.0.0.1').end('FLUSHALL\r\n').resume(), 'close');
    },
    async stop() {
      await Promise.all(all.map((server) => server.stop()));
    },
  };
}
