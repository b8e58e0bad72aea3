// Runs NATS, MongoDB, Redis and every service, each as a process of its own, on this machine's loopback.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { defaultPort, homeFolder, saveConnection } from '@economizer/adapter/connection';
import { Config } from '@economizer/platform/service/config';
import { newSecret } from '../apps/api/src/access/secrets';
import { wholeNumber } from '../apps/cli/src/terminal/options';
import { type Cluster, startCluster } from './cluster/services';
import { whyMissing } from './packages/programs';
import { clusterPrograms, startServers } from './cluster/servers';
import { provide } from './packages/provide';

const options = new Command('npm run start:cluster --')
  .option('--port <number>', "the api's port; 0 takes any", wholeNumber(0, 65_535), defaultPort)
  .option('--replicas <number>', 'of every service', wholeNumber(1, 9), 1)
  .option('--data <folder>', "where the servers' data is kept between runs", join(homeFolder(), 'cluster'))
  .parse()
  .opts<{ port: number; replicas: number; data: string }>();

async function main(): Promise<void> {
  provide(clusterPrograms);
  const reason = whyMissing(clusterPrograms);
  if (reason) throw new Error(`These servers are ${reason}. "npm start" needs none of them.`);

  const folder = resolve(options.data);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const token = new Config(process.env).values.ECONOMIZER_ADMIN_TOKEN ?? newSecret();
  const settings = Object.entries(process.env).filter(([name]) => name.startsWith('ECONOMIZER_'));
  const asked = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM'), once(process, 'SIGHUP')]);
  const servers = await startServers(folder);
  let cluster: Cluster | undefined;
  try {
    cluster = await startCluster({
      ...options,
      env: { ...Object.fromEntries(settings), ...servers.env, ECONOMIZER_ADMIN_TOKEN: token },
      onLine: (line) => console.log(line),
    });
    saveConnection('server', { url: cluster.url, token });
    console.error(
      `Economizer runs at ${cluster.url} as ${cluster.replicas.length} processes, with its data in ${folder}.`,
    );
    console.error('Next, in another terminal: npm link, then economizer import --wait. Ctrl-C stops everything.');

    const all = [servers.nats, servers.mongodb, servers.redis, ...cluster.replicas.map((replica) => replica.process)];
    const ended = await Promise.race([
      asked.then(() => undefined),
      ...all.map((each) => each.ended().then(() => each)),
    ]);
    if (ended) throw new Error(`${ended.options.name} ended:\n${ended.output.slice(-10).join('\n')}`);
  } finally {
    await cluster?.stop();
    await servers.stop();
  }
}

main().catch((error: unknown) => {
  console.error((error as Error).message);
  process.exitCode = 1;
});
