import { join } from 'node:path';
import nest from '../../nest-cli.json';
import { Daemon, type DaemonOptions, freePort, startAll } from './daemon';
import { until } from './until';

export const serviceNames = Object.entries(nest.projects)
  .filter(([, project]) => project.type === 'application')
  .map(([name]) => name);

export interface Replica {
  service: string;
  /** It stays the same when the process is started again. */
  url: string;
  process: Daemon;
}

export interface ClusterOptions {
  /** The three server URLs, the admin token, and any other setting. */
  env: Record<string, string>;
  /** All by default. */
  services?: string[];
  /** Of every service. */
  replicas?: number;
  /** Of the first api; a free one by default. */
  port?: number;
  /** Another way to start a service than from this checkout's build. */
  launch?: (service: string) => Pick<DaemonOptions, 'command' | 'cwd' | 'env'>;
  onLine?: (line: string) => void;
}

export interface Cluster {
  /** Of the first api. */
  url: string;
  replicas: Replica[];
  of: (service: string) => Replica[];
  stop: () => Promise<void>;
}

export function untilReady(url: string): Promise<boolean> {
  return until(`${url} is ready`, async () => (await fetch(`${url}/readyz`)).ok);
}

const built: NonNullable<ClusterOptions['launch']> = (service) => ({
  command: [process.execPath, join(__dirname, `../../dist/${service}.js`)],
});

/** Every service as a process of its own, on servers that run already. Resolves when all are ready. */
export async function startCluster({
  env,
  services = serviceNames,
  replicas: count = 1,
  port: apiPort,
  launch = built,
  onLine,
}: ClusterOptions): Promise<Cluster> {
  const replicas: Replica[] = [];
  for (const service of services) {
    for (let index = 0; index < count; index++) {
      const port = (service === 'api' && index === 0 && apiPort) || (await freePort());
      const launched = launch(service);
      const daemon = new Daemon({
        ...launched,
        name: service,
        started: /"msg":"listening"/,
        env: { ...launched.env, ...env, ECONOMIZER_HOST: '127.0.0.1', ECONOMIZER_PORT: String(port) },
        onLine,
      });
      replicas.push({ service, url: `http://127.0.0.1:${port}`, process: daemon });
    }
  }
  const stop = async () => {
    await Promise.all(replicas.map((replica) => replica.process.stop()));
  };
  await startAll(replicas.map((replica) => replica.process));
  await Promise.all(replicas.map(({ url }) => untilReady(url))).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  const of = (name: string) => replicas.filter(({ service }) => service === name);
  return { url: of('api')[0]?.url ?? '', replicas, of, stop };
}
