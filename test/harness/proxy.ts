import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { newCertificate } from './certificate';

const portOf = (server: Server) => (server.address() as AddressInfo).port;

/** Passes a request on to a server on loopback, whatever host it names. */
export const passTo =
  (url: string): RequestListener =>
  (incoming, response) => {
    const { method, headers } = incoming;
    const { pathname, search } = new URL(incoming.url!, url);
    const passed = request(url + pathname + search, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(passed.on('error', () => response.destroy()));
  };

/**
 * A company's network: a proxy with a password, and behind it hosts whose names lead nowhere else, with a certificate
 * from a private CA. A host with a port is on loopback and has no TLS. The proxy refuses every other host.
 */
export async function startProxy(hosts: Record<string, RequestListener>) {
  const { key, cert } = newCertificate(...Object.keys(hosts).filter((host) => !host.includes(':')));
  const state = { asked: [] as string[], refusal: undefined as number | undefined };
  const listenerFor = (host = '') => hosts[host] ?? hosts[host.replace(/:\d+$/, '')];
  const serve: RequestListener = (incoming, response) => listenerFor(incoming.headers.host)(incoming, response);
  const refusalOf = (host?: string) => state.refusal ?? (listenerFor(host) ? undefined : 403);

  const sockets: Socket[] = [];
  const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, serve);
  const plain = createServer(serve);
  const proxy = createServer((incoming, response) => {
    state.asked.push(incoming.url!);
    const refusal = refusalOf(incoming.headers.host);
    if (refusal) response.writeHead(refusal).end('<html>');
    else serve(incoming, response);
  }).on('connect', (incoming, client: Socket) => {
    state.asked.push(`${incoming.url} ${incoming.headers['proxy-authorization']}`);
    sockets.push(client.on('error', () => undefined));
    const refusal = refusalOf(incoming.url);
    if (refusal) return void client.end(`HTTP/1.1 ${refusal} No\r\ncontent-length: 0\r\n\r\n`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const port = portOf(incoming.url! in hosts ? plain : secure);
    client.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(client);
  });
  const servers = [secure, plain, proxy];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));

  return Object.assign(state, {
    env: { HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${portOf(proxy)}`, NODE_EXTRA_CA_CERTS: cert },
    stop() {
      for (const socket of sockets) socket.destroy();
      for (const server of servers) server.close().closeAllConnections();
    },
  });
}
