import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { ApiClient } from '@economizer/network/api-client';
import { cliPath } from './cli';
import { startCluster, untilReady } from '../../scripts/cluster/services';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { describeWith } from './needs';
import { scratchFolder } from './scratch';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';

export type ServiceKind = 'embedded' | 'cluster';
export type Service = Awaited<ReturnType<typeof startService>>;

export interface ServiceOptions {
  env?: Record<string, string>;
  /** Of a server whose settings must name its address. */
  port?: number;
  /** Another build, for an embedded server. */
  cli?: string;
  /** Of each service of a cluster. */
  replicas?: number;
  /** Of an embedded server; a fresh one by default. */
  dataFolder?: string;
  /** Gets the servers' variables and the embedded data folder while no service uses them yet. */
  beforeStart?: (env: Record<string, string>, data: string) => Promise<unknown>;
}

/** The built service on loopback, with nothing stored. `env` points the command line at it, as its admin. */
export async function startService(kind: ServiceKind, options: ServiceOptions = {}) {
  const token = `test_${randomBytes(16).toString('hex')}`;
  const env = { ECONOMIZER_ADMIN_TOKEN: token, ...options.env };
  const dataFolder = options.dataFolder ?? scratchFolder();
  const servers = kind === 'cluster' ? await startServers(dataFolder) : undefined;
  await options.beforeStart?.(servers?.env ?? {}, join(dataFolder, 'data'));
  const cluster =
    servers &&
    (await startCluster({ env: { ...servers.env, ...env }, replicas: options.replicas, port: options.port }).catch(
      async (error) => {
        await servers.stop();
        throw error;
      },
    ));
  const url = cluster?.url ?? `http://127.0.0.1:${options.port ?? (await freePort())}`;
  const processes = cluster?.replicas.map((replica) => replica.process) ?? [
    new Daemon({
      name: 'economizer serve',
      command: [
        process.execPath,
        options.cli ?? cliPath,
        'serve',
        '--port',
        new URL(url).port,
        '--data',
        join(dataFolder, 'data'),
      ],
      env: { HOME: scratchFolder(), ...env },
      started: /is serving at/,
    }),
  ];

  /** Stops Economizer's own processes and keeps their data and address. */
  const pause = async (signal: NodeJS.Signals = 'SIGTERM') => {
    await Promise.all(processes.map((each) => each.stop(signal)));
  };
  const resume = async () => {
    await Promise.all(processes.map((each) => each.start()));
    await Promise.all((cluster?.replicas ?? [{ url }]).map((each) => untilReady(each.url)));
  };
  await resume();
  return {
    url,
    token,
    api: new ApiClient(url, token),
    env: { ECONOMIZER_URL: url, ECONOMIZER_TOKEN: token },
    dataFolder,
    servers,
    cluster,
    processes,
    pause,
    resume,
    /** The newest lines that its processes have written. */
    logs: () => processes.flatMap((each) => each.output),
    async stop() {
      await pause();
      await servers?.stop();
    },
  };
}

/** The same tests, embedded and in the cluster. */
export function describeBothWays(title: string, tests: (kind: ServiceKind) => void) {
  describe(`${title}, embedded`, () => tests('embedded'));
  describeWith(clusterPrograms, `${title}, in the cluster`, () => tests('cluster'));
}
