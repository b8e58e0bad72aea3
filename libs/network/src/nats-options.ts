import { readFileSync } from 'node:fs';
import { type ConnectionOptions, credsAuthenticator } from 'nats';

/** Connection options from URLs with commas between. The NATS client itself ignores a URL's credentials and `tls:`. */
export function natsOptionsOf(urls: string, credentialsFile?: string): ConnectionOptions & { servers: string[] } {
  const servers = urls.split(',').map((url) => new URL(`${url.includes('://') ? '' : 'nats://'}${url.trim()}`));
  const [user, pass] = [servers[0]?.username, servers[0]?.password].map((part) => decodeURIComponent(part ?? ''));
  return {
    servers: servers.map(({ host }) => host),
    ...(user && (pass ? { user, pass } : { token: user })),
    ...(servers[0]?.protocol === 'tls:' && { tls: {} }),
    // Read for each connection, so that a renewed file needs no restart.
    ...(credentialsFile && { authenticator: credsAuthenticator(() => readFileSync(credentialsFile)) }),
  };
}
