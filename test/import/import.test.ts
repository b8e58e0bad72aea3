import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { changeCapture, issueToken } from '@economizer/contracts/api/admin';
import { sendEvents } from '@economizer/contracts/api/ingest';
import { economizer, economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { startService } from '../harness/service';
import { claudeRows, claudeTask, codexLine, folderWith, sameRunInEveryFormat } from '../harness/transcripts';

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => void (service = await startService('embedded')));
afterAll(() => service.stop());

/** Stands before the real server. It keeps each batch, and answers the first ones with `statuses`. */
async function gate(statuses: number[] = []) {
  const batches: string[] = [];
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const status = body && statuses.shift();
    if (status === 0) return request.socket.destroy();
    if (status) return response.writeHead(status).end('{"detail": "Not this one."}');
    if (body) batches.push(body.toString());
    const headers = {
      authorization: request.headers.authorization ?? '',
      ...(body && { 'content-type': 'application/json' }),
    };
    const answer = await fetch(service.url + request.url, { method: request.method, headers, body });
    response.writeHead(answer.status).end(await answer.text());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as any;
  return { batches, port, env: { ECONOMIZER_URL: `http://127.0.0.1:${port}`, ECONOMIZER_TOKEN: service.token } };
}

it('sends an unchanged history again only to a server that no longer has it', async () => {
  const { env, batches } = await gate();
  const args = ['import', folderWith({ 'a.jsonl': claudeTask('unchanged', 900) }), '--repo', 'example.test/unchanged'];
  const options = { env: { ...env, ECONOMIZER_HOME: scratchFolder() } };
  const first = await economizerJson(args, options);
  expect(await economizerJson(args, options)).toEqual({ ...first, repos: [{ ...first.repos[0], added: 0 }] });
  expect(batches).toHaveLength(1);

  await service.stop();
  service = await startService('embedded');
  options.env.ECONOMIZER_TOKEN = service.token;
  // The new server's stream gets as long as the old one's was.
  await economizerJson(['import', folderWith({ 'b.jsonl': claudeTask('other', 910) }), ...args.slice(2)], options);
  expect(await economizerJson(args, options)).toEqual(first);
});

it('reads an unchanged history again for another sender, and while a file could not be read', async () => {
  const { env, batches } = await gate();
  const home = scratchFolder();
  const run = (folder: string, ECONOMIZER_TOKEN = service.token) =>
    economizerJson(['import', folder, '--repo', 'example.test/again'], {
      env: { ...env, ECONOMIZER_TOKEN, ECONOMIZER_HOME: home },
    });
  const whole = folderWith({ 'a.jsonl': claudeTask('sender', 920) });
  await run(whole, (await service.api.call(issueToken, { body: {} })).token);
  await run(whole);
  expect(batches).toHaveLength(2);

  const partly = folderWith({ 'a.jsonl': claudeTask('partly', 930), 'opencode.db': {} });
  expect((await run(partly)).skipped).toMatchObject([{ reason: expect.stringContaining('could not be read') }]);
  await run(partly);
  expect(batches).toHaveLength(4);
});

it('stores each task once, and corrects it when its transcript grows or gets a label', async () => {
  const folder = folderWith({ 'a.jsonl': claudeTask('grows').slice(0, 3), 'notes.json': {} });
  const run = async (...args: string[]) =>
    (
      await economizerJson(['import', folder, '--repo', 'git@example.test:Grows.git', '--wait', ...args], {
        env: service.env,
      })
    ).repos;
  expect(await run()).toMatchObject([{ repo: 'example.test/grows', tasks: 1, added: 1, corrected: 0 }]);
  expect(await run()).toMatchObject([{ added: 0, corrected: 0 }]);
  folderWith({ 'a.jsonl': claudeTask('grows'), 'runs.labels.json': { a: false } }, folder);
  expect(await run()).toMatchObject([{ added: 0, corrected: 1 }]);
  expect(await run('--labels', join(folder, 'runs.labels.json'))).toMatchObject([{ added: 0, corrected: 1 }]);
  expect(await economizerJson(['savings', '--repo', 'example.test/grows'], { env: service.env })).toMatchObject({
    tasks: 1,
    tokens: { input: 30, cacheRead: 300, cacheWrite: 60, output: 15 },
  });
});

it('says that a task stays under the repository that first had it', async () => {
  const folder = folderWith({ 'a.jsonl': claudeTask('moved', 100) });
  const run = (repo: string) => economizer(['import', folder, '--repo', repo], { env: service.env });
  expect(await run('example.test/first')).toMatchObject({ code: 0, stderr: '' });
  expect((await run('example.test/second')).stderr).toBe(
    'ignored: example.test/second: 1 task, erased, or counted under another repository or conversation.\n',
  );
});

it('takes a run that was captured live for the same task', async () => {
  const folder = folderWith({ 'a.jsonl': claudeTask('both', 200) });
  const {
    batches: [batch],
  } = await economizerJson(['import', folder, '--dry-run']);
  const [part] = batch.parts;
  const live = { ...batch, parts: [{ ...part, capture: 'live', task: { ...part.task, source: 'live' } }] };
  expect(await service.api.call(sendEvents, { body: live })).toMatchObject({ closed: 1 });
  expect((await economizerJson(['import', folder], { env: service.env })).repos).toMatchObject([
    { added: 0, corrected: 0 },
  ]);
});

it('sends exactly what a dry run prints, through a busy server, and nothing planted', async () => {
  const rows = claudeRows('planted');
  const folder = folderWith({
    'a.jsonl': [
      rows.prompt(0, 'Use the key planted-in-the-task.'),
      ...rows.call(1, 'Bash', { command: 'cat a.py' }, 'planted = 1'),
      ...rows.call(2, 'Bash', { command: 'API_KEY=planted make' }, 'Exit code 2\nerror: bad token=planted', true),
    ],
  });
  const { batches, env } = await gate([429, 503, 0]);
  const dry = await economizer(['import', folder, '--dry-run'], { env });
  expect(batches).toEqual([]);
  expect(await economizer(['import', folder], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 task with 2 requests'),
  });
  expect(`${batches.join('\n')}\n`).toBe(dry.stdout);
  expect(dry.stdout.match(/planted/g)).toEqual(['planted']); // The conversation's id.
});

it('goes on past a refused repository and a missing path, and then fails', async () => {
  const folder = folderWith({ 'acme__a-1.jsonl': claudeTask('refused'), 'acme__b-1.jsonl': claudeTask('taken', 10) });
  const { batches, env } = await gate([403]);
  const { code, stderr } = await economizer(['import', folder, join(folder, 'gone')], { env });
  expect([code, batches.length]).toEqual([1, 1]);
  expect(stderr).toMatch(/skipped: .*gone does not exist\.\nrefused: github.com\/acme\/.: Not this one\./);
});

describe('with no path', () => {
  const run = sameRunInEveryFormat();
  const session = (id: string, url: string) => [
    codexLine.session(id, { git: { repository_url: url } }),
    codexLine.tokens(1),
  ];
  const HOME = folderWith({
    '.claude/projects/shop/a.jsonl': run['claude-code.jsonl'],
    '.codex/sessions/2026/01/01/a.jsonl': session('work', 'git@example.test:acme/work.git'),
    '.codex/archived_sessions/b.jsonl': session('hobby', 'git@example.test:ann/hobby.git'),
    '.copilot/session-state/a/events.jsonl': run['copilot.jsonl'],
    '.gemini/tmp/shop/chats/a.jsonl': run['gemini.jsonl'],
    '.gemini/tmp/shop/.project_root': '/srv/shop',
    '.pi/agent/sessions/shop/a.jsonl': run['pi.jsonl'],
  });

  it("finds the agents' own history", async () => {
    const { repos, skipped } = await economizerJson(['import', '--dry-run'], { env: { HOME } });
    expect([repos.map(({ tasks }: any) => tasks), skipped]).toEqual([[1, 1, 4], []]);
  });

  it('sends a server elsewhere only the repositories that the organisation captures', async () => {
    await service.api.call(changeCapture, { body: { repos: ['example.test/acme/*'] } });
    const { batches, env, port } = await gate();
    // This address reaches the same loopback port, but is not one that counts as this machine.
    const { withheld } = await economizerJson(['import'], {
      env: { ...env, HOME, ECONOMIZER_URL: `http://0.0.0.0:${port}` },
    });
    expect([batches.map((batch) => JSON.parse(batch).repo), withheld.length]).toEqual([['example.test/acme/work'], 2]);
  });

  it('says so when there is none', async () => {
    expect(await economizer(['import', '--dry-run'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Name a file or folder'),
    });
  });
});
