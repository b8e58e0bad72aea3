import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { scratchFolder } from '../../../../test/harness/scratch';
import { until } from '../../../../test/harness/until';
import { Service } from '../service/service';
import { Outbox } from './outbox';

type Answer = (response: ServerResponse, repo: string, parts?: any[]) => unknown;
let answer: Answer;
let stored: string[];
const store: Answer = (response, repo) => (stored.push(repo), response.end('{"status":"stored"}'));
const server = createServer(async (request, response) => {
  const { repo, parts }: any = await json(request);
  answer(response, repo, parts);
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
beforeEach(() => void (stored = []));
const opened: Outbox[] = [];
afterEach(() => Promise.all(opened.splice(0).map((outbox) => outbox.close())));
afterAll(() => void server.close().closeAllConnections());

function outboxIn(home: string, env = {}) {
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  opened.push(new Outbox(new Service({ ECONOMIZER_HOME: home, ECONOMIZER_URL: url, ...env })));
  return opened.at(-1)!;
}
const batch = (repo: string) => ({ v: 1 as const, repo, parts: [] });

it.each<[string, Answer]>([
  ['no answer', (response) => response.destroy()],
  ['a 200 that is no receipt', (response) => response.end('{"ok":true}')],
  ["a proxy's 403 page", (response) => response.writeHead(403).end('<html>')],
  ['an expired token', (response) => response.writeHead(401).end('{"status":401,"detail":"Expired."}')],
  ['a busy service', (response) => response.writeHead(429).end()],
])('keeps a batch after %s, for a later process to send', async (_, fault) => {
  const home = scratchFolder();
  const first = outboxIn(home);
  let tries = 0;
  answer = (response, repo) => (tries++, fault(response, repo));
  first.add(batch('a'));
  await until('it has tried again', () => tries > 1);
  expect(await first.flush(0)).toMatchObject({ spooled: 1, refused: 0 });
  await first.close();
  const { name } = await until('it is released', async () =>
    (await first.spool.list()).find((each) => !each.isClaimed),
  );
  expect(statSync(join(first.spool.folder, name)).mode & 0o777).toBe(0o600);

  answer = store;
  expect(await outboxIn(home).flush(30_000)).toEqual({ spooled: 0, unsaved: 0, dropped: 0, refused: 0 });
  expect(stored).toContain('a');
});

it('lets no refused or failing batch hold up the others', async () => {
  const outbox = outboxIn(scratchFolder());
  answer = (response, repo) => {
    if (repo === 'refused') return response.writeHead(400).end('{"status":400,"detail":"parts: too few"}');
    return repo === 'failing' ? response.writeHead(500).end() : store(response, repo);
  };
  for (const repo of ['refused', 'failing', 'good']) outbox.add(batch(repo));
  await until(
    'only the failing one is left',
    async () => stored.length > 0 && (await outbox.spool.list()).length === 1,
  );
  expect(await outbox.flush(0)).toMatchObject({ spooled: 1, refused: 1 });
  expect(await outbox.spool.takeLosses()).toEqual({ dropped: 0, refusal: 'parts: too few' });
});

it('drops its oldest batches when full, and counts them', async () => {
  const outbox = outboxIn(scratchFolder(), { ECONOMIZER_SPOOL_MB: '0.012' });
  answer = (response) => response.destroy();
  for (const repo of 'abcde') outbox.add(batch(repo));
  expect(await outbox.flush(0)).toMatchObject({ spooled: 3, dropped: 2 });
  answer = store;
  await outbox.flush(30_000);
  expect(stored.sort()).toEqual(['c', 'd', 'e']);
  expect((await outbox.spool.takeLosses()).dropped).toBe(2);
});

it('sends each batch once among parallel senders, and sends no half-written file', async () => {
  const home = scratchFolder();
  const outboxes = [outboxIn(home), outboxIn(home), outboxIn(home)];
  answer = store;
  await outboxes[0].spool.add(JSON.stringify(batch('first')));
  writeFileSync(join(outboxes[0].spool.folder, '000000000000001-000000000-00000000-9.json.tmp'), '{"repo":"cut');
  const repos = Array.from({ length: 30 }, (_, at) => `r${at}`);
  repos.forEach((repo, at) => outboxes[at % 3].add(batch(repo)));
  await Promise.all(outboxes.map((outbox) => outbox.flush(30_000)));
  expect(stored.sort()).toEqual(['first', ...repos].sort());
  expect(readdirSync(outboxes[0].spool.folder)).toEqual([]);
});

it('takes over from a sender that has died or hung, and waits for one that is at work', async () => {
  const { spool } = outboxIn(scratchFolder());
  const [gone, now] = [spawnSync('true').pid, Date.now()];
  const claims = { died: `${gone}-${now}`, hung: `${process.pid}-${now - 61_000}`, working: `${process.pid}-${now}` };
  for (const [repo, claim] of Object.entries(claims)) {
    await spool.add(JSON.stringify(batch(repo)));
    const file = join(spool.folder, (await spool.list()).at(-1)!.name);
    renameSync(file, `${file}.${claim}`);
  }
  answer = store;
  const outbox = outboxIn(join(spool.folder, '../..'));
  outbox.wake();
  await until('both are sent', async () => (await spool.list()).length === 1);
  expect([stored, (await outbox.flush(0)).spooled]).toEqual([['died', 'hung'], 1]);
  await spool.release((await spool.list())[0].name);
  expect([(await outbox.flush(30_000)).spooled, stored.at(-1)]).toEqual([0, 'working']);
});

it('sends from memory what the disk will not take', async () => {
  const blocked = join(scratchFolder(), 'file');
  writeFileSync(blocked, '');
  const outbox = outboxIn(blocked);
  answer = store;
  outbox.add(batch('a'));
  expect(await outbox.flush(30_000)).toMatchObject({ spooled: 0, unsaved: 0 });
  expect(stored).toEqual(['a']);
});

describe('the batches of a running capture', () => {
  const partAt = (from: number, more = {}): any => ({ task: { seen: from }, from, events: [from], ...more });
  const hold = (outbox: Outbox, capture: string, part: any, ms = 60_000) =>
    outbox.hold({ v: 1, repo: capture, parts: [part] }, capture, ms);
  let sent: any[];
  beforeEach(() => {
    sent = [];
    answer = (response, repo, parts) => {
      if (JSON.stringify(parts).includes('faulty')) return response.writeHead(400).end('{"status":400,"detail":"No."}');
      return (sent.push(parts), store(response, repo));
    };
  });

  it('wait on disk, and go as one whole part with the end', async () => {
    const outbox = outboxIn(scratchFolder());
    for (const from of [0, 1]) hold(outbox, 'a', partAt(from));
    hold(outbox, 'b', partAt(7));
    await until('they are on disk', async () => (await outbox.spool.list()).length === 3);
    hold(outbox, 'a', partAt(2, { end: {} }), 0);
    await until('both captures are sent', () => sent.length === 2);
    expect(sent).toEqual([[{ task: { seen: 2 }, from: 0, events: [0, 1, 2], end: {} }], [partAt(7)]]);
  });

  it('go when their time is up, and with a later process if theirs has ended', async () => {
    const home = scratchFolder();
    const first = outboxIn(home);
    hold(first, 'a', partAt(0), 20);
    await until('it is sent', async () => sent.length === 1 && (await first.spool.list()).length === 0);
    for (const from of [1, 3]) hold(first, 'a', partAt(from));
    await until('they are on disk', async () => (await first.spool.list()).length === 2);
    await first.close();
    expect(await outboxIn(home).flush(30_000)).toMatchObject({ spooled: 0 });
    expect(sent).toEqual([[partAt(0)], [partAt(1), partAt(3)]]);
  });

  it('go before they fill a small spool', async () => {
    hold(outboxIn(scratchFolder(), { ECONOMIZER_SPOOL_MB: '0.012' }), 'a', partAt(0));
    await until('it is sent', () => sent.length === 1);
  });

  it('are joined only as far as a batch may be large, and lose only a faulty one', async () => {
    const outbox = outboxIn(scratchFolder());
    for (const from of [0, 1, 2]) hold(outbox, 'large', partAt(from, { events: ['x'.repeat(400_000)] }));
    for (const from of [0, 1, 2]) hold(outbox, 'mixed', partAt(from, from === 1 && { events: ['faulty'] }));
    expect(await outbox.flush(30_000)).toMatchObject({ spooled: 0, refused: 1 });
    expect(sent.map(([{ from, events }]) => `${from}+${events.length}`)).toEqual(['0+2', '2+1', '0+1', '2+1']);
  });
});
