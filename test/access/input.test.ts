import fc from 'fast-check';
import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { erase } from '@economizer/contracts/api/data';
import { getPolicy, rebuild } from '@economizer/contracts/api/policy';
import { listTotals } from '@economizer/contracts/api/savings';
import { getTask, listTasks } from '@economizer/contracts/api/tasks';
import { listTools } from '@economizer/contracts/api/tools';
import { taskIdOf } from '@economizer/contracts/hash';
import { repositoryKey } from '@economizer/contracts/repository';
import { modelName } from '@economizer/pricing/names';
import { learned, request, shell, taskPart, teach } from '../harness/batches';
import { describeBothWays, type Service, startService } from '../harness/service';
import { fuzzedBodies, hostileNames } from './fuzz';
import { type Operation, routeTable } from './route-table';

/** For a longer run: FUZZ_RUNS=20000 FUZZ_SEED=2 npx jest test/access/input */
const fuzzing = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 1) };

describeBothWays('untrusted input', (kind) => {
  let service: Service;
  let reports: Operation[];
  beforeAll(async () => {
    service = await startService(kind, { env: { ECONOMIZER_REQUESTS_PER_SECOND: '1000000' } });
    reports = (await routeTable(service.url)).filter(
      ({ name, roles }) => name.startsWith('GET') && roles.includes('viewer'),
    );
  }, 180_000);
  afterAll(() => service?.stop());
  afterEach(() => expect(service.logs().filter((line) => /"level":"error"|A rule failed/.test(line))).toEqual([]));

  const totalsBy = async (by: 'repository' | 'agent' | 'model' | 'team') => {
    const { rows } = await service.api.call(listTotals, { query: { by, limit: 1_000 } });
    return new Map(rows.map(({ key, tasks }) => [key, tasks]));
  };
  async function rebuildAll() {
    const { repos } = await service.api.call(rebuild, { body: {} });
    await Promise.all(repos.map(({ repo, head }) => learned(service.api, repo, head)));
  }
  async function expectReports(values: Record<string, unknown>) {
    const answers = await Promise.all(
      reports.map(async (each) => ({ route: each.name, ...(await each.call(service.token, values)) })),
    );
    expect(
      answers.filter(
        ({ route, status }) => status !== 200 && !(status === 404 && /skills\/\{id\}|policy\/rollback/.test(route)),
      ),
    ).toEqual([]);
  }

  it('keeps a name as text in every place, through to reports, a rebuild and an erasure', async () => {
    const cases = await Promise.all(
      hostileNames.map(async (name) => {
        const [repo, agent] = [repositoryKey(name), name.toLowerCase()];
        const call = { type: 'call', tool: name, kind: 'other', status: 'ok', paths: [name] };
        const events = [
          { type: 'catalog', tools: [{ name, tokens: 500 }] },
          { ...request(), model: name },
          call,
          shell(name, name),
        ];
        const task = { agent: name, conversation: name, workload: name, environment: name };
        const parts = [0, 1].map((prompt) =>
          taskPart({ task: { ...task, prompt }, capture: name, events, success: true }),
        );
        const actor = /^\w+$/.test(name) ? name : undefined;
        const { token } = await service.api.call(issueToken, { body: { actor, team: name, trusted: true } });
        expect(await teach(new ApiClient(service.url, token), name, parts)).toMatchObject({ closed: 2 });
        return { name, repo, agent, model: modelName(name), id: taskIdOf({ agent, conversation: name, prompt: 0 }) };
      }),
    );
    const twoEach = (field: 'name' | 'repo' | 'agent' | 'model') => new Map(cases.map((each) => [each[field], 2]));
    const state = async () => ({
      totals: await Promise.all((['repository', 'agent', 'model', 'team'] as const).map(totalsBy)),
      each: await Promise.all(
        cases.map(async ({ name, id }) => ({
          ...(await service.api.call(getTask, { params: { id } })),
          listed: (await service.api.call(listTasks, { query: { repo: name } })).tasks.length,
          scopes: (await service.api.call(listTools, { query: { repo: name } })).scopes,
          policy: await service.api.call(getPolicy, {
            query: { repo: name, agent: name, mode: 'headless', workload: name, environment: name },
          }),
        })),
      ),
    });

    const live = await state();
    expect(live.totals).toEqual([twoEach('repo'), twoEach('agent'), twoEach('model'), twoEach('name')]);
    expect(live.each).toMatchObject(
      cases.map(({ name, repo, agent }) => ({
        repo,
        task: { agent, workload: name, environment: name, turns: [{ model: name }] },
        listed: 2,
        scopes: expect.arrayContaining([
          expect.objectContaining({
            agent,
            workload: name,
            tools: expect.arrayContaining([expect.objectContaining({ name, used: 1 })]),
          }),
        ]),
      })),
    );
    for (const { name, id } of cases.filter((each) => /^(__proto__|constructor|\{.*|\.?\*|\.\.)$/.test(each.name)))
      await expectReports({ repo: name, repos: name, agent: name, model: name, team: name, id });
    await rebuildAll();
    expect(await state()).toEqual(live);

    const left = twoEach('repo');
    for (const repo of ['*', '.*', '>', '..', 'organisation']) {
      await service.api.call(erase, { body: { repo } });
      left.delete(repo);
    }
    expect(await totalsBy('repository')).toEqual(left);
  });

  it(
    'answers every fuzzed batch with a receipt or a 4xx, and learns from those that it takes',
    async () => {
      const before = await totalsBy('repository');
      const bodies = fc.sample(fuzzedBodies, fuzzing);
      const heads = new Map<string, number>();
      const counts = { stored: 0, refused: 0, closed: 0 };
      const sender = async () => {
        for (let body; (body = bodies.pop());) {
          const headers = { authorization: `Bearer ${service.token}` };
          const response = await fetch(`${service.url}/v1/events`, { method: 'POST', headers, body });
          const answer: any = await response.json();
          if (![200, 400, 413].includes(response.status))
            throw new Error(`${response.status} ${answer.detail}\n${body}`);
          counts[response.ok ? 'stored' : 'refused']++;
          if (!response.ok) continue;
          const repo = repositoryKey(JSON.parse(body.toString()).repo);
          heads.set(repo, Math.max(heads.get(repo) ?? 0, answer.head));
          counts.closed += answer.closed;
        }
      };
      await Promise.all(Array.from({ length: 12 }, sender));
      expect(Math.min(counts.stored, counts.refused)).toBeGreaterThan(fuzzing.numRuns / 5);

      for (const [repo, head] of heads) await learned(service.api, repo, head);
      const sum = (totals: Map<unknown, number>) => [...totals.values()].reduce((a, b) => a + b, 0);
      expect(sum(await totalsBy('repository'))).toBe(sum(before) + counts.closed);
      for (const number of [0, 1, 2]) {
        const repo = `example.com/fuzz/${number}`;
        const { tasks } = await service.api.call(listTasks, { query: { repo } });
        await expectReports({ repo, id: tasks[0].id, by: 'day' });
      }
    },
    120_000 + fuzzing.numRuns * 20,
  );
});
