import { Cluster, Redis } from 'ioredis';

export const redisScheme = /^(rediss?)(?:\+(cluster|sentinel))?:/;

const options = { maxRetriesPerRequest: null, disconnectTimeout: 100 };
const retryMs = (): number => 250;

/**
 * A client for one server, a cluster (`redis+cluster://`), or the master that sentinels name (`redis+sentinel://…/MASTER`).
 * The last two take further nodes as `?node=HOST:PORT`.
 */
export function connectRedis(url: string): Redis | Cluster {
  const { protocol, host, username, password, pathname, searchParams } = new URL(url);
  const [, scheme, topology] = redisScheme.exec(protocol) ?? [];
  if (!topology) return new Redis(url, { ...options, retryStrategy: retryMs });

  const nodes = [host, ...searchParams.getAll('node')].map((address) => {
    const { hostname, port } = new URL(`redis://${address}`);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (topology === 'cluster' ? 6379 : 26_379)) };
  });
  const tls = scheme === 'rediss' ? {} : undefined;
  const access = { ...options, tls, username: decodeURIComponent(username), password: decodeURIComponent(password) };
  if (topology === 'cluster') {
    return new Cluster(nodes, {
      redisOptions: access,
      clusterRetryStrategy: retryMs,
      // A certificate names the host, so the name must not be replaced by its address.
      dnsLookup: (name, done) => done(null, name),
    });
  }
  return new Redis({
    ...access,
    retryStrategy: retryMs,
    name: decodeURIComponent(pathname.slice(1)),
    sentinels: nodes,
    sentinelRetryStrategy: retryMs,
    sentinelUsername: access.username,
    sentinelPassword: access.password,
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
  });
}
