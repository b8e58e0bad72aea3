import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { promisify } from 'node:util';
import { newCertificate } from '../harness/certificate';
import { economizer, projectRoot } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';

// These names lead nowhere. Only the test's proxy knows them, and it sends them all to loopback.
const [url, issuer] = ['https://economizer.test:8443', 'https://idp.test'];
const { key, cert: ca } = newCertificate('economizer.test', 'idp.test');
const portOf = (server: Server) => (server.address() as AddressInfo).port;

let service: Service;
let front: Server;
let env: Record<string, string>;
let refusal: number | undefined;
const asked: string[] = [];
const sockets: Socket[] = [];

function toService(incoming: IncomingMessage, response: ServerResponse) {
  const { method, headers } = incoming;
  const { pathname, search } = new URL(incoming.url!, url);
  const passed = request(service.url + pathname + search, { method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
  );
  incoming.pipe(passed);
}

const proxy = createServer((incoming, response) => {
  asked.push(incoming.url!);
  if (refusal) response.writeHead(refusal).end('<html>');
  else toService(incoming, response);
}).on('connect', (incoming, client: Socket) => {
  asked.push(`${incoming.url} ${incoming.headers['proxy-authorization']}`);
  sockets.push(client.on('error', () => undefined));
  if (refusal) return void client.end(`HTTP/1.1 ${refusal} No\r\ncontent-length: 0\r\n\r\n`);
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  client.pipe(connect(portOf(front), '127.0.0.1').on('error', () => undefined)).pipe(client);
});

beforeAll(async () => {
  front = createTlsServer({ key: readFileSync(key), cert: readFileSync(ca) }, (incoming, response) => {
    if (incoming.headers.host !== 'idp.test') return toService(incoming, response);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ issuer, authorization_endpoint: `${issuer}/authorize` }));
  });
  await Promise.all([front, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  const network = { HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${portOf(proxy)}`, NODE_EXTRA_CA_CERTS: ca };
  const signIn = {
    ECONOMIZER_OIDC_ISSUER: issuer,
    ECONOMIZER_OIDC_CLIENT_ID: 'a',
    ECONOMIZER_PUBLIC_URL: url,
    ECONOMIZER_OIDC_ROLES: 'viewer',
  };
  service = await startService('embedded', { env: { ...network, ...signIn } });
  // With no PATH, `doctor` finds no agent to start.
  env = { ...network, ECONOMIZER_URL: url, ECONOMIZER_TOKEN: service.token, PATH: '' };
});
beforeEach(() => {
  refusal = undefined;
  asked.length = 0;
});
afterAll(async () => {
  await service?.stop();
  for (const socket of sockets) socket.destroy();
  for (const server of [front, proxy]) server.close().closeAllConnections();
});

async function doctor(changes = {}): Promise<string> {
  const { findings } = JSON.parse((await economizer(['doctor', '--json'], { env: { ...env, ...changes } })).stdout);
  expect(JSON.stringify(findings)).not.toMatch(/p(%40|@)ss/);
  return findings.map(({ level, detail, fix }: any) => `${level} ${detail} ${fix ?? ''}`).join('\n');
}

/** A harness of one's own runs one task. Gives what did not reach the service. */
async function task(changes = {}) {
  const script = `require('./dist/client.js').openSession({ agent: 'a', cwd: process.env.HOME }).then((session) => {
    session.conversation.record(session.conversation.capture({ tool: 'shell', input: { command: 'ls' }, output: '' }));
    return session.close();
  }).then((shortfall) => console.log(JSON.stringify(shortfall)))`;
  const options = { cwd: projectRoot, env: { ...env, HOME: scratchFolder(), ...changes } };
  return JSON.parse((await promisify(execFile)(process.execPath, ['-e', script], options)).stdout);
}

it('takes the adapter, reports and doctor through the proxy, with its password', async () => {
  expect(await task({ ECONOMIZER_FLUSH_MS: '20000' })).toMatchObject({ spooled: 0, unsaved: 0, refused: 0 });
  expect(await economizer(['savings'], { env })).toMatchObject({ code: 0 });
  expect(await doctor()).toMatch(/^ok .* runs version.*\nok It is reached through the proxy 127\.0\.0\.1/);
  expect(new Set(asked)).toEqual(new Set([`economizer.test:8443 Basic ${btoa('me:p@ss')}`]));
});

it("takes the service's own calls through it", async () => {
  const answer = await fetch(`${service.url}/v1/sign-in`, { redirect: 'manual' });
  expect(answer.headers.get('location')).toContain(`${issuer}/authorize`);
  expect(asked).toEqual([expect.stringMatching(/^idp\.test:443 Basic/)]);
});

it('sends plain http to it without a tunnel, and nothing for this machine', async () => {
  const plain = { HTTP_PROXY: env.HTTPS_PROXY, ECONOMIZER_URL: 'http://economizer.test' };
  expect(await doctor({ ...plain, ECONOMIZER_URL: service.url })).toMatch(/^ok/);
  expect(asked).toEqual([]);
  refusal = 403;
  const model = { ECONOMIZER_MODEL: 'm', ECONOMIZER_MODEL_URL: 'http://model.test/v1' };
  expect(await doctor({ ...plain, ...model })).toMatch(/^problem The proxy .* refuses to connect/);
  expect(asked).toEqual(
    expect.arrayContaining(['http://economizer.test/v1/me', 'http://model.test/v1/chat/completions']),
  );
});

it.each([
  [407, /wants a user name and password/],
  [403, /refuses to connect.*NO_PROXY/],
  [502, /gets no answer from .*that the server runs/],
])('has doctor tell what a proxy means by %i', async (status, advice) => {
  refusal = status;
  expect(await doctor()).toMatch(advice);
});

it('tells a private CA, a dead proxy and a dead server apart', async () => {
  const dead = `http://127.0.0.1:${await freePort()}`;
  expect(await doctor({ NODE_EXTRA_CA_CERTS: '' })).toMatch(/^problem The certificate .* Set NODE_EXTRA_CA_CERTS/);
  expect(await doctor({ HTTPS_PROXY: dead })).toMatch(/^problem No answer comes through the proxy .*ECONNREFUSED/);
  expect(await doctor({ ECONOMIZER_URL: dead })).toMatch(/^problem No Economizer server .*`economizer serve`/);
  expect((await economizer(['savings'], { env: { ...env, NODE_EXTRA_CA_CERTS: '' } })).stderr).toContain(
    'NODE_EXTRA_CA_CERTS',
  );
});
