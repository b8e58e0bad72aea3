import { once } from 'node:events';
import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { optionsOf } from '../options';
import { Cached, cacheFolder, cacheLifeMs } from './cached';
import { Service } from './service';

let answer: RequestListener;
const server = createServer((request, response) => answer(request, response));
const url = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close().closeAllConnections());

const serving =
  (value: number): RequestListener =>
  (request, response) =>
    request.headers['if-none-match'] === `"${value}"`
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: `"${value}"` }).end(`${value}`);
const short = { cached: 20, uncached: 20 };

async function primed() {
  const options = optionsOf({ ECONOMIZER_HOME: scratchFolder(), ECONOMIZER_DEADLINE_MS: '30000' });
  const cached = new Cached({ url: url() }, options, '/', (value) => typeof value === 'number');
  answer = serving(1);
  await cached.get();
  const file = join(cacheFolder(options), readdirSync(cacheFolder(options))[0]);
  const age = (ms: number) => utimesSync(file, new Date(), new Date(Date.now() - ms));
  return { cached, file, age };
}

it.each<[string, RequestListener]>([
  ['hangs', () => undefined],
  ['drops the connection', (_, response) => response.destroy()],
  ['fails', (_, response) => response.writeHead(500).end('2')],
  ['answers garbage', (_, response) => response.end('<html>')],
  ['answers without end', (_, response) => response.write('1'.repeat(2 ** 22))],
])('gives the kept answer for a day when the service %s', async (_, fault) => {
  const { cached, age } = await primed();
  answer = fault;
  expect(await cached.get(short)).toEqual({ value: 1, isFresh: false });
  age(cacheLifeMs + 1000);
  expect(await cached.get(short)).toEqual({ value: undefined, isFresh: false });
});

it('renews the day when the service says that nothing has changed, and takes a change', async () => {
  const { cached, file, age } = await primed();
  age(cacheLifeMs / 2);
  expect(await cached.get()).toEqual({ value: 1, isFresh: true });
  expect(Date.now() - statSync(file).mtimeMs).toBeLessThan(cacheLifeMs / 4);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  answer = serving(2);
  expect((await cached.get()).value).toBe(2);
});

it('passes over a damaged file', async () => {
  const { cached, file } = await primed();
  writeFileSync(file, '{"etag":"\\"1\\"","val');
  expect((await cached.get()).value).toBe(1);
});

describe('installed hooks and a remote server', () => {
  // A server on loopback that is not named as one.
  const remote = () =>
    new Service({
      ECONOMIZER_HOME: scratchFolder(),
      ECONOMIZER_URL: url().replace('127.0.0.1', '127.1'),
      ECONOMIZER_DEADLINE_MS: '30000',
    });

  it("speak only of repositories that match the organisation's patterns", async () => {
    answer = (_, response) => response.end(JSON.stringify({ grant: { actor: 'a' }, capture: ['github.com/acme/*'] }));
    expect(await remote().captures('github.com/acme/shop')).toBe(true);
    expect(await remote().captures('github.com/someone/diary')).toBe(false);
  });

  it('speak of none until the patterns are known, and keep their spool apart from a local one', async () => {
    answer = (_, response) => response.destroy();
    expect(await remote().captures('github.com/acme/shop')).toBe(false);
    expect(remote().spoolFolder).not.toMatch(/local$/);
  });
});
