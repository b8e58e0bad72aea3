import { changeSetting } from '@economizer/contracts/api/admin';
import { reportOutcome, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy, policyHistory, rebuild } from '@economizer/contracts/api/policy';
import { taskIdOf } from '@economizer/contracts/hash';
import { limits } from '@economizer/contracts/limits';
import { ApiClient } from '@economizer/network/api-client';
import { apiUrls } from '../faults/fleet';
import { learned, request, shell, taskPart, teach } from '../harness/batches';
import { economizerJson } from '../harness/cli';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';

describeBothWays('recording', (kind) => {
  let service: Service;
  beforeAll(async () => {
    const env = { ECONOMIZER_SWEEP_SECONDS: '0.5', ECONOMIZER_ABANDON_MINUTES: '0.05' };
    service = await startService(kind, { env, replicas: 2 });
  }, 180_000);
  afterAll(() => service?.stop());

  const cli = (...args: string[]) => economizerJson(args, { env: service.env });
  const spent = (repo: string) => cli('savings', '--repo', repo);
  const send = (repo: string, parts: any[]) => service.api.call(sendEvents, { body: { v: 1, repo, parts } });
  const policyOf = (repo: string) =>
    service.api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } });
  const post = async (body: string) => {
    const response = await fetch(`${service.url}/v1/events`, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${service.token}` },
    });
    return { ...((await response.json()) as any), code: response.status, media: response.headers.get('content-type') };
  };
  const successes = (count: number, turns: number) =>
    Array.from({ length: count }, () =>
      taskPart({ events: Array.from({ length: turns }, () => request()), success: true }),
    );

  it('counts each task once when its parts come at once, twice and backwards', async () => {
    const repo = 'github.com/acme/shuffled';
    const parts = Array.from({ length: 8 }, (_, index) => {
      const task = { conversation: `shuffled-${index}` };
      return [
        taskPart({ task, from: 2, events: [request(1)] }),
        taskPart({ task, events: [request(10), shell('ls')], end: undefined }),
      ];
    }).flat();
    const receipts = await Promise.all(parts.map((part) => send(repo, [part])));
    receipts.push(...(await Promise.all(parts.map((part) => send(repo, [part])))));
    await learned(service.api, repo, Math.max(...receipts.map(({ head }) => head)));
    expect(await spent(repo)).toMatchObject({ tasks: 8, tokens: { input: 88 } });
  });

  it('does not count a task again under another name for its repository', async () => {
    const part = taskPart();
    expect(await send('git@github.com:Acme/First.git', [part])).toMatchObject({ closed: 1 });
    expect(await send('https://github.com/acme/first', [part])).toMatchObject({ closed: 0, corrected: 0 });
    expect(await send('github.com/acme/second', [part])).toMatchObject({ closed: 0, corrected: 0, ignored: 1 });
  });

  it('counts a task once, and whole, when its parts come under two names at once', async () => {
    const names = ['github.com/acme/old-name', 'github.com/acme/new-name'];
    const { task, events, end } = taskPart();
    const send = (part: object) =>
      Promise.all(
        names.map((repo) =>
          service.api.call(sendEvents, { body: { v: 1, repo, parts: [taskPart({ task, ...part })] } }),
        ),
      );
    await send({ events, end: undefined });
    const receipts = await send({ from: events.length, events: [], end });
    expect(receipts.map(({ closed }) => closed).sort()).toEqual([0, 1]);
  });

  it('closes a task whose end never comes, and corrects it if it does', async () => {
    const [repo, task] = ['github.com/acme/abandoned', { conversation: 'abandoned' }];
    expect(await send(repo, [taskPart({ task, events: [request(5)], end: undefined })])).toMatchObject({ closed: 0 });
    await learned(service.api, repo, 3);
    expect(await spent(repo)).toMatchObject({ tasks: 1, tokens: { input: 5 } });
    expect(await teach(service.api, repo, [taskPart({ task, from: 1, events: [request(7)] })])).toMatchObject({
      corrected: 1,
    });
    expect(await spent(repo)).toMatchObject({ tasks: 1, tokens: { input: 12 } });
  });

  it('applies verdicts that come before their tasks and after them', async () => {
    const repo = 'github.com/acme/verdicts';
    const parts = Array.from({ length: 10 }, () => taskPart({ end: { reason: 'error' } }));
    const report = (success: boolean) =>
      Promise.all(
        parts.map(({ task }) => service.api.call(reportOutcome, { params: { id: taskIdOf(task) }, body: { success } })),
      );
    expect(await report(true)).toContainEqual({ status: 'waiting' });
    await teach(service.api, repo, parts);
    expect((await policyOf(repo)).turnBudget).toBe(2.5);
    expect(await report(false)).toContainEqual({ status: 'recorded' });
    await until('no success is left', async () => (await policyOf(repo)).turnBudget === null);
  });

  it('refuses a bad batch with the field at fault, and goes on', async () => {
    const batch = (parts: any) => JSON.stringify({ v: 1, repo: 'github.com/acme/bad', parts });
    const events = [...Array(300).fill(request()), { ...request(), usage: { ...request().usage, output: -1 } }];
    expect(await post(batch([taskPart(), taskPart({ events })]))).toMatchObject({
      code: 400,
      media: expect.stringContaining('application/problem+json'),
      detail: expect.stringContaining('parts.1.events.300.usage.output'),
    });
    expect(await post('{"v": 1, "repo')).toMatchObject({ code: 400, detail: expect.stringContaining('not JSON') });
    expect(await post('')).toMatchObject({ code: 400 });
    expect(await post('['.repeat(400_000) + ']'.repeat(400_000))).toMatchObject({ code: 400 });
    expect(await post(' '.repeat(limits.batchBytes + 1))).toMatchObject({ code: 413 });
    expect(await post(`\uFEFF${batch([taskPart()])}\r\n`)).toMatchObject({ code: 200, closed: 1 });
  });

  it('answers 304 for the current ETag only', async () => {
    const repo = 'github.com/acme/etag';
    const look = (etag = '') =>
      fetch(`${service.url}/v1/policy?repo=${repo}&agent=claude-code&mode=headless`, {
        headers: { authorization: `Bearer ${service.token}`, 'if-none-match': etag },
      });
    await teach(service.api, repo, successes(10, 2));
    const etag = (await look()).headers.get('etag')!;
    expect((await look(etag)).status).toBe(304);
    await teach(service.api, repo, successes(10, 4));
    expect(await (await look(etag)).json()).toMatchObject({ turnBudget: 5 });
  });

  it('adopts a changed setting as an event, so that a rebuild gives the same policy and reasons', async () => {
    const repo = 'github.com/acme/settings';
    const failing = () =>
      taskPart({
        success: true,
        events: [request(), shell('python x.py', 'bash: python: command not found'), request(), shell('python3 x.py')],
      });
    for (let count = 0; count < 6; count++) await teach(service.api, repo, [failing()]);
    await service.api.call(changeSetting, { body: { repos: repo, name: 'preset', value: 'Paper' } });
    await teach(service.api, repo, [failing()]);
    const look = async () => {
      const { reasons } = await service.api.call(policyHistory, {
        query: { repo, agent: 'claude-code', mode: 'headless' },
      });
      return { policy: await policyOf(repo), reasons };
    };
    const before = await look();
    expect(before.policy).toMatchObject({ controlShare: 0, skills: [{ text: expect.stringContaining('python3') }] });
    expect(before.reasons.length).toBeGreaterThan(0);
    const { repos } = await service.api.call(rebuild, { body: { repo } });
    await learned(service.api, repo, repos[0].head);
    expect(await look()).toEqual(before);
  });

  it('rolls a policy back, keeps it frozen while learning goes on, and unfreezes it', async () => {
    const repo = 'github.com/acme/rollback';
    await teach(service.api, repo, successes(10, 2));
    const first = await policyOf(repo);
    await teach(service.api, repo, successes(10, 4));
    expect((await policyOf(repo)).turnBudget).toBe(5);
    expect(await cli('policy', 'rollback', '--repo', repo)).toMatchObject({
      ...first,
      notice: expect.stringContaining('frozen'),
    });
    await teach(service.api, repo, successes(10, 8));
    expect((await policyOf(repo)).version).toBe(first.version);
    expect(await cli('policy', 'unfreeze', '--repo', repo)).toMatchObject({ turnBudget: 10 });
  });

  it('lists a version again when it returns, whichever replica served the one between', async () => {
    const repo = 'github.com/acme/returning';
    const query = { repo, agent: 'claude-code', mode: 'headless' as const };
    await teach(service.api, repo, successes(10, 2));
    const [one, other = one] = apiUrls(service).map((url) => new ApiClient(url, service.token));
    const budgets = async (api: ApiClient) =>
      (await api.call(policyHistory, { query })).versions.map(({ policy }) => policy.turnBudget);
    await learned(other, repo, 10);
    for (const [api, margin] of [
      [one, 2],
      [other, 3],
      [one, 2],
    ] as const) {
      await api.call(changeSetting, { body: { repos: repo, name: 'loops.margin', value: margin } });
      await api.call(getPolicy, { query });
      await budgets(api);
    }
    expect(await budgets(other)).toEqual([4, 6, 4]);
  });

  it('stops cleanly, and serves the same after a restart', async () => {
    const repo = 'github.com/acme/restart';
    await teach(service.api, repo, successes(10, 2));
    const before = await policyOf(repo);
    await service.pause();
    expect(service.processes.map(({ exitCode }) => exitCode)).toEqual(service.processes.map(() => 0));
    await service.resume();
    expect(await policyOf(repo)).toEqual(before);
    expect(service.logs().filter((line) => line.includes('"level":"error"'))).toEqual([]);
  }, 180_000);
});
