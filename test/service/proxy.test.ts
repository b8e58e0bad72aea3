import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { economizer, projectRoot } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { passTo, startProxy } from '../harness/proxy';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';

const [url, issuer] = ['https://economizer.test:8443', 'https://idp.test'];

let service: Service;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let env: Record<string, string>;

beforeAll(async () => {
  proxy = await startProxy({
    'economizer.test': (incoming, response) => passTo(service.url)(incoming, response),
    'idp.test': (_, response) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ issuer, authorization_endpoint: `${issuer}/authorize` })),
  });
  const signIn = {
    ECONOMIZER_OIDC_ISSUER: issuer,
    ECONOMIZER_OIDC_CLIENT_ID: 'a',
    ECONOMIZER_PUBLIC_URL: url,
    ECONOMIZER_OIDC_ROLES: 'viewer',
  };
  service = await startService('embedded', { env: { ...proxy.env, ...signIn } });
  // With no PATH, `doctor` finds no agent to start.
  env = { ...proxy.env, ECONOMIZER_URL: url, ECONOMIZER_TOKEN: service.token, PATH: '' };
});
beforeEach(() => {
  proxy.refusal = undefined;
  proxy.asked.length = 0;
});
afterAll(async () => {
  await service?.stop();
  proxy?.stop();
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
  expect(new Set(proxy.asked)).toEqual(new Set([`economizer.test:8443 Basic ${btoa('me:p@ss')}`]));
});

it("takes the service's own calls through it", async () => {
  const answer = await fetch(`${service.url}/v1/sign-in`, { redirect: 'manual' });
  expect(answer.headers.get('location')).toContain(`${issuer}/authorize`);
  expect(proxy.asked).toEqual([expect.stringMatching(/^idp\.test:443 Basic/)]);
});

it('sends plain http to it without a tunnel, and nothing for this machine', async () => {
  const plain = { HTTP_PROXY: env.HTTPS_PROXY, ECONOMIZER_URL: 'http://economizer.test' };
  expect(await doctor({ ...plain, ECONOMIZER_URL: service.url })).toMatch(/^ok/);
  expect(proxy.asked).toEqual([]);
  proxy.refusal = 403;
  const model = { ECONOMIZER_MODEL: 'm', ECONOMIZER_MODEL_URL: 'http://model.test/v1' };
  expect(await doctor({ ...plain, ...model })).toMatch(/^problem The proxy .* refuses to connect/);
  expect(proxy.asked).toEqual(
    expect.arrayContaining(['http://economizer.test/v1/me', 'http://model.test/v1/chat/completions']),
  );
});

it.each([
  [407, /wants a user name and password/],
  [403, /refuses to connect.*NO_PROXY/],
  [502, /gets no answer from .*that the server runs/],
])('has doctor tell what a proxy means by %i', async (status, advice) => {
  proxy.refusal = status;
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
