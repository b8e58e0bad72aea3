import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { reportOutcome } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getRepositorySavings, getSavings, getTaskCost, rankRepositories } from '@economizer/contracts/api/savings';
import { listTrials, startTrial } from '@economizer/contracts/api/trials';
import { taskIdOf } from '@economizer/contracts/hash';
import { economizer, economizerJson } from '../harness/cli';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { send } from './send';
import { costing, inArm, inTrial, part, request } from './tasks';

describeBothWays('savings and trials', (kind) => {
  let service: Service;
  beforeAll(async () => (service = await startService(kind)));
  afterAll(() => service.stop());

  const run = (...args: string[]) => economizer(args, { env: service.env });
  const json = (...args: string[]) => economizerJson(args, { env: service.env });
  const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
  const policyOf = (repo: string) =>
    service.api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } });

  describe('reports', () => {
    const [shop, blog] = ['github.com/acme/shop', 'github.com/other/blog'];
    const first = part([costing(1), costing(2)]);
    const secret = part([costing(4), { type: 'call', tool: 'Bash', kind: 'shell', status: 'refused' }], {
      agent: '=cmd()',
      billing: 'subscription',
    });

    beforeAll(async () => {
      await send(service.api, shop, [first, part([request({ input: 500 }, { model: 'in-house-7b' })])]);
      await send(service.api, blog, [secret]);
    });

    it('prints totals as JSON, as text and as CSV', async () => {
      const [all, text, csv] = await Promise.all([
        json('savings', '--by', 'repo'),
        run('savings'),
        run('savings', '--by', 'agent', '--csv'),
      ]);

      expect(getSavings.response.parse(all)).toMatchObject({
        tasks: 3,
        tokens: { input: 500, cacheRead: 0, cacheWrite: 0, output: 280_000 },
        costUsd: 7,
        meteredUsd: 3,
        unpriced: [{ model: 'in-house-7b', tokens: 500 }],
      });
      expect(all.rows).toMatchObject([{ key: blog }, { key: shop }]);
      expect(text.stdout).toMatch(
        /\$7\.00 \(\$3\.00 metered, \$4\.00 under subscriptions.*Unpriced.*economizer price in-house-7b --input USD.*Too little data/s,
      );
      expect(csv.stdout).toContain(`\r\n"'=cmd()",1,1,`);
    });

    it('names the fix for a bad day or grouping', async () => {
      const [day, grouping] = await Promise.all([
        run('savings', '--from', '2026-02-30'),
        run('savings', '--by', 'week'),
      ]);
      expect(day).toMatchObject({ code: 1, stderr: expect.stringMatching(/from.*must be a day, such as/) });
      expect(grouping).toMatchObject({ code: 1, stderr: expect.stringContaining('team, repository') });
    });

    it('ranks repositories by what can still be saved, a page at a time', async () => {
      const page = (offset: number) => service.api.call(rankRepositories, { query: { offset, limit: 1 } });
      expect(await page(0)).toMatchObject({ total: 2, rows: [{ repo: blog, potential: { failedTurnsUsd: 4 } }] });
      expect(await page(1)).toMatchObject({ rows: [{ repo: shop }] });
    });

    it("gives a repository's curve and a task's turns", async () => {
      const { curve } = await service.api.call(getRepositorySavings, { query: { repo: shop } });
      expect(curve).toMatchObject([{ tasks: 1, costUsd: 3 }, { tasks: 2 }]);
      expect(await service.api.call(getTaskCost, { params: { id: taskIdOf(first.task) } })).toEqual({
        costUsd: 3,
        turnsUsd: [1, 2],
        notes: [],
        ownCalls: [],
      });
    });

    it("shows a viewer only the token's repositories", async () => {
      const { token } = await service.api.call(issueToken, {
        body: { roles: ['viewer'], repos: ['github.com/acme/*'] },
      });
      const viewer = new ApiClient(service.url, token);
      expect(await viewer.call(getSavings, { query: {} })).toMatchObject({ tasks: 2, costUsd: 3, repositories: 1 });
      expect(await viewer.call(getSavings, { query: { repos: blog } })).toMatchObject({ tasks: 0 });
      await expect(viewer.call(getRepositorySavings, { query: { repo: blog } })).rejects.toMatchObject({ status: 403 });
      await expect(viewer.call(getTaskCost, { params: { id: taskIdOf(secret.task) } })).rejects.toMatchObject({
        status: 404,
      });
      await expect(viewer.call(startTrial, { body: { lever: 'effort' } })).rejects.toMatchObject({ status: 403 });
    });

    it('follows a late verdict, and a price that is given later', async () => {
      const summary = () => service.api.call(getSavings, { query: { repos: shop } });
      await service.api.call(reportOutcome, { params: { id: taskIdOf(first.task) }, body: { success: false } });
      await until('the failure is booked', async () => (await summary()).spending.failedTasksUsd === 3);

      const discount = { model: 'claude-*', from: '2026-01-01', discount: 0.5 };
      await service.api.call(changeSetting, { body: { name: 'ledger.prices', value: [discount] } });
      await json(
        'price',
        'in-house-7b',
        '--input',
        '2000',
        '--output',
        '0',
        '--cache-read',
        '0',
        '--cache-write1h',
        '1',
      );
      expect(await summary()).toMatchObject({ tasks: 2, costUsd: 1.5 + 1, unpriced: [] });
      await service.api.call(changeSetting, { body: { name: 'ledger.prices', value: null } });
    });
  });

  it('falls back where the policy costs more, until that is lifted', async () => {
    const repo = 'github.com/acme/dear';
    await send(
      service.api,
      repo,
      times(400, (index) => part([costing(index % 10 ? 3 : 1)], inArm(index % 10 > 0))),
    );

    const policy = await until('it falls back', () => policyOf(repo).then((served) => served.notice && served));
    expect(policy).toMatchObject({ notice: expect.stringContaining('cost 200.0%'), turnBudget: null, maskedTools: [] });
    expect((await run('savings', '--repo', repo)).stdout).toContain(`${repo} runs the agent's defaults`);

    await json('savings', '--lift-fallback', repo);
    expect((await policyOf(repo)).notice).toBeUndefined();
  });

  describe('trials', () => {
    const split = (id: string, success: (on: boolean) => boolean) =>
      times(200, (index) =>
        part([costing(index % 2 ? 0.6 : 1)], { ...inTrial(id, index % 2 > 0), success: success(index % 2 > 0) }),
      );
    const decided = (id: string) =>
      until('the trial is decided', async () =>
        (await service.api.call(listTrials, { query: {} })).trials.find((trial) => trial.id === id && trial.decision),
      );

    it('starts, is promoted on pooled evidence, and stops', async () => {
      const [a, b] = ['github.com/tried/a', 'github.com/tried/b'];
      const { id } = await json('trial', 'start', 'Effort', '--value', 'LOW', '--repo', 'github.com/tried/*');
      expect((await policyOf(a)).trials).toEqual([{ id, lever: 'effort', value: 'low', share: 0.5 }]);
      await expect(service.api.call(startTrial, { body: { lever: 'effort' } })).rejects.toThrow(
        'economizer trial stop effort',
      );

      for (const repo of [a, b])
        await send(
          service.api,
          repo,
          split(id, () => true),
        );
      expect(await decided(id)).toMatchObject({
        status: 'promoted',
        decision: { evidence: { conversations: { treated: 200 } } },
      });
      expect((await policyOf(a)).trials).toMatchObject([{ share: 0.95 }]);
      expect((await run('trial')).stdout).toMatch(/promoted.*Cost per solved task fell by 40\.0%/s);

      const { token } = await service.api.call(issueToken, { body: { roles: ['viewer'], repos: [a] } });
      for (const query of [{}, { repo: a }]) {
        const [seen] = (await new ApiClient(service.url, token).call(listTrials, { query })).trials;
        expect(seen).toMatchObject({ id, status: 'promoted', evidence: { conversations: { treated: 100 } } });
        expect(seen).not.toHaveProperty('decision');
      }

      expect(await json('trial', 'stop', 'effort')).toMatchObject({ id, status: 'stopped' });
      expect((await policyOf(a)).trials).toEqual([]);
    });

    it('rolls back by itself on harm', async () => {
      const repo = 'github.com/harmed/a';
      const { id } = await service.api.call(startTrial, { body: { lever: 'concise', repos: repo } });
      await send(
        service.api,
        repo,
        split(id, (on) => !on),
      );
      expect(await decided(id)).toMatchObject({
        status: 'rolled-back',
        decision: { reason: expect.stringContaining('Success fell') },
      });
      expect((await policyOf(repo)).trials).toEqual([]);
    });

    it('names the levers and values that there are', async () => {
      await expect(service.api.call(startTrial, { body: { lever: 'constructor' } })).rejects.toThrow(
        'effort, concise, source-views',
      );
      await expect(service.api.call(startTrial, { body: { lever: 'effort', value: 'none' } })).rejects.toThrow(
        'low, medium, high',
      );
    });
  });
});
