import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { changeCapture, issueToken } from '@economizer/contracts/api/admin';
import { startSession } from '@economizer/contracts/api/dashboard';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { listTasks } from '@economizer/contracts/api/tasks';
import { limits } from '@economizer/contracts/limits';
import { unknownRepository } from '@economizer/contracts/repository';
import { ApiClient } from '@economizer/network/api-client';
import { freePort } from '../../scripts/cluster/daemon';
import { Visitor } from '../access/visitor';
import { filesBelow } from '../agents/suite/world';
import { request, taskPart, teach } from '../harness/batches';
import { economizer } from '../harness/cli';
import { startProvider } from '../harness/oidc';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';
import { claudeLog, expectSpend, exportOf, post } from './exports';

const sample = (name: string) => readFileSync(join(__dirname, 'fixtures', `otlp-${name}`));
const protobuf = { 'content-type': 'application/x-protobuf' };
const gzip = { 'content-encoding': 'gzip' };

let provider: Awaited<ReturnType<typeof startProvider>>;
let service: Service;
let sender: { url: string; token: string };

beforeAll(async () => {
  const port = await freePort();
  provider = await startProvider(`http://127.0.0.1:${port}`, { developer: { email: 'Developer@Example.com' } });
  service = await startService('embedded', { port, env: provider.env });
  sender = { url: service.url, ...(await service.api.call(issueToken, { body: { roles: ['telemetry'] } })) };
});
afterAll(() => Promise.all([service.stop(), provider.stop()]));

const stored = () => [filesBelow(service.dataFolder), service.logs()].flatMap(Object.values).join('\n');
const tasksIn = async (repo: string) => (await service.api.call(listTasks, { query: { repo } })).tasks;
const send = async (...records: Parameters<typeof exportOf>[0]) =>
  expect(await (await post(sender, exportOf(records))).json()).toEqual({});

function inNewRepository(shared = {}) {
  const repo = `github.com/acme/${randomUUID()}`;
  return { repo, ...claudeLog({ 'vcs.repository.url.full': `https://${repo}`, ...shared }) };
}

describe("the agents' own exports", () => {
  it('count once in every encoding, and leave no text behind', async () => {
    for (const name of ['claude-logs-details.json', 'codex-logs.json', 'gemini-logs.json']) {
      expect((await post(sender, sample(name))).status).toBe(200);
      expect((await post(sender, gzipSync(sample(name)), gzip)).status).toBe(200);
    }
    await expectSpend(service, 'github.com/acme/widgets', {
      tasks: 1,
      tokens: { input: 515, cacheRead: 15_000, cacheWrite: 1_000, output: 250 },
      costUsd: expect.closeTo(0.01506, 6),
    });
    const [codex, gemini] = [101 + 102 + 103, 3 * 400];
    await expectSpend(service, unknownRepository, { tasks: 2, tokens: { input: codex + gemini, output: 150 + 171 } });

    for (const name of ['claude-logs.pb', 'codex-logs.pb']) {
      const answer = await post(sender, sample(name), protobuf);
      expect([answer.status, answer.headers.get('content-type'), await answer.text()]).toEqual([
        200,
        protobuf['content-type'],
        '',
      ]);
      expect((await post(sender, gzipSync(sample(name)), { ...protobuf, ...gzip })).status).toBe(200);
    }
    await expectSpend(service, unknownRepository, { tasks: 4, tokens: { input: 515 + 2 * codex + gemini } });
    expect(stored()).toContain('claude-opus-5-6');
    expect(stored()).not.toMatch(/echo bad|SUBTASK|Chunk ID|host\.example|gemini\.js/);
  });

  it('make a task of each prompt, in whichever order they come', async () => {
    const { repo, prompt, request } = inNewRepository();
    await send(prompt(0), request(10, 100));
    await send(request(2_020, 400));
    await send(prompt(2_000), request(2_010, 300));
    await send(request(20, 200), request(2_020, 400));
    await expectSpend(service, repo, { tasks: 2, tokens: { input: 1_000 } });
  });

  it('bring a long task up to date with fewer corrections than exports, and teach nothing', async () => {
    const { repo, prompt, request } = inNewRepository();
    const policy = () => service.api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'interactive' } });
    const before = await policy();
    await send(...Array.from({ length: 30 }, (_, at) => [prompt(2 * at), request(2 * at + 1, 1)]).flat());
    await send(prompt(100), ...Array.from({ length: 20 }, (_, at) => request(101 + at, 10)));
    await send(request(2_000, 1_000));
    expect(await tasksIn(repo)).toContainEqual(expect.objectContaining({ turnCount: 20, arm: null }));
    await expectSpend(service, repo, { tasks: 31, tokens: { input: 1_230 } });
    expect(await policy()).toEqual(before);
  });

  it("give a person's spend to their actor, and keep no address", async () => {
    const { code } = await new Visitor().signIn(`${service.url}/v1/sign-in`, 'developer');
    const person = new ApiClient(
      service.url,
      (await new ApiClient(service.url).call(startSession, { body: { code } })).token,
    );
    const { repo, request } = inNewRepository({ 'user.email': 'developer@example.com' });
    await send(request(0, 100), request(1, 100, { 'user.email': 'stranger@example.com' }));
    const { tasks } = await person.call(listTasks, { query: { repo } });
    expect(tasks.map(({ readable }) => readable).sort()).toEqual([false, true]);
    await expectSpend(service, repo, { tasks: 2, tokens: { input: 200 } });
    expect(stored()).not.toMatch(/(developer|stranger)@example/i);
  });
});

describe('a conversation that is also traced', () => {
  it.each(['before', 'after', 'with'])('counts once where the trace comes %s the export', async (order) => {
    const { conversation, start, prompt, request: logged } = claudeLog();
    const repo = `github.com/acme/${conversation}`;
    const { tasks, tokens } = await service.api.call(getSavings, { query: {} });
    const trace = () =>
      teach(service.api, repo, [
        taskPart({
          task: { conversation, startedAt: start },
          events: [request(100), request(201)],
          end: { reason: 'completed', at: start + 30 },
        }),
      ]);
    // The trace lacks the title, and the second prompt.
    const title = logged(5, 7, { query_source: 'generate_session_title' });
    const exported = () => send(prompt(0), title, logged(10, 100), logged(20, 200), prompt(900), logged(910, 5_000));
    if (order === 'with') await Promise.all([trace(), exported()]);
    else for (const step of order === 'before' ? [trace, exported] : [exported, trace]) await step();
    await exported();
    await expectSpend(service, '*', { tasks: tasks + 2, tokens: { input: tokens.input + 5_308 } });
    await expectSpend(service, repo, { tasks: 1, tokens: { input: 301 } });
  });
});

describe('an export', () => {
  it.each([
    [400, 'no OTLP export of logs in JSON', '{"PLANTED', {}],
    [400, 'no OTLP export of logs in JSON', '{"resourceLogs":1}', {}],
    [400, 'no OTLP export of logs in protobuf', '\n\x7fPLANTED', protobuf],
    [400, 'not in gzip', '{}', gzip],
    [415, 'only with gzip', '{}', { 'content-encoding': 'br' }],
    [413, String(limits.exportBytes), gzipSync('{}'.padEnd(limits.exportBytes + 1)), gzip],
    [413, String(limits.recordsPerExport), exportOf(Array(limits.recordsPerExport + 1).fill({})), {}],
    [413, 'may have at most', Buffer.alloc(limits.exportBytes, '\n\0'), protobuf],
    [401, 'token is unknown', '', { ...protobuf, authorization: 'Bearer eco_unknown' }],
  ])('is refused with %i and a Status that says "%s"', async (status, cause, body, headers) => {
    const answer = await post(sender, body, headers);
    const text = await answer.text();
    const isProtobuf = 'content-type' in headers;
    expect([answer.status, answer.headers.get('content-type')]).toEqual([
      status,
      expect.stringContaining(isProtobuf ? 'protobuf' : 'application/json'),
    ]);
    expect(isProtobuf ? text : JSON.parse(text).message).toContain(cause);
    expect(text + stored()).not.toContain('PLANTED');
  });

  it('may be as large as the limit', async () => {
    expect((await post(sender, '\uFEFF{}'.padEnd(limits.exportBytes - 2))).status).toBe(200);
  });

  it('loses the records of a repository that is not captured', async () => {
    await service.api.call(changeCapture, { body: { repos: ['github.com/acme/*'] } });
    const [work, own] = [inNewRepository(), claudeLog({ 'vcs.repository.url.full': 'https://github.com/me/diary' })];
    const answer = await post(sender, exportOf([work.request(0, 100), own.request(0, 100)]));
    expect(await answer.json()).toMatchObject({ partialSuccess: { rejectedLogRecords: '1' } });
    await expectSpend(service, work.repo, { tasks: 1 });
    expect(stored()).not.toMatch(new RegExp(`me/diary|${own.conversation}`));
  });
});

it('keeps a token that does more than send telemetry out of managed settings', async () => {
  const folder = scratchFolder();
  const args = ['install', 'claude-code', '--managed', folder, '--telemetry-token', service.token];
  const { code, stderr } = await economizer(args, { env: service.env });
  expect([code, stderr, filesBelow(folder)]).toEqual([1, expect.stringContaining('--role telemetry'), {}]);
});
