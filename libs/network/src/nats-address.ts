export interface NatsAddress {
  servers: string[];
  user?: string;
  pass?: string;
  token?: string;
  tls?: object;
}

/** Connection options from URLs with commas between. The NATS client itself ignores a URL's credentials and `tls:`. */
export function natsAddressOf(urls: string): NatsAddress {
  const servers = urls.split(',').map((url) => new URL(`${url.includes('://') ? '' : 'nats://'}${url.trim()}`));
  const [user, pass] = [servers[0]?.username, servers[0]?.password].map((part) => decodeURIComponent(part ?? ''));
  return {
    servers: servers.map(({ host }) => host),
    ...(user && (pass ? { user, pass } : { token: user })),
    ...(servers[0]?.protocol === 'tls:' && { tls: {} }),
  };
}
