import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { listBudgets, setBudget } from '@economizer/contracts/api/budgets';
import { getConversation, listAllTasks, listConversations } from '@economizer/contracts/api/conversations';
import { erase } from '@economizer/contracts/api/data';
import { getFleet } from '@economizer/contracts/api/fleet';
import { exportTotals, getSavings, listOwnTotals, listTotals } from '@economizer/contracts/api/savings';
import { voidTask } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import { dayMs } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { economizer } from '../harness/cli';
import { type Service, startService } from '../harness/service';
import { send } from './send';
import { costing, inArm, part } from './tasks';

const [shop, secret] = ['github.com/acme/shop', 'github.com/acme/secret'];
const ago = (days: number) => ({ startedAt: Date.now() - days * dayMs });

describe('conversations and the fleet, over REST and in the CLI', () => {
  let service: Service, first: ApiClient, second: ApiClient, viewer: ApiClient;
  const holder = async (grant: object) =>
    new ApiClient(service.url, (await service.api.call(issueToken, { body: grant })).token);
  const costs = async (api: ApiClient, query = {}) =>
    (await api.call(listConversations, { query })).rows.map(({ costUsd }) => costUsd);
  const cli = (...args: string[]) => economizer(args, { env: service.env });

  const versions = { agentVersion: '2.0.0', adapterVersion: '0.3.0' };
  const unmasked = inArm(true, { skipped: { tools: 'unsupported', effort: 'no-effect' } });
  // Its prompts are numbered with a gap, as where a part of the history was not imported.
  const talk = [0, 120].map((prompt) =>
    part([costing(1)], { conversation: 'talk', prompt, ...ago(2 - prompt / 120), ...versions, ...unmasked }),
  );
  const params = { id: taskIdOf(talk[0].task) };

  beforeAll(async () => {
    service = await startService('embedded');
    [first, second, viewer] = await Promise.all([
      holder({ actor: 'first', team: 'Web' }),
      holder({ actor: 'second' }),
      holder({ actor: 'reader', roles: ['viewer'], repos: [shop] }),
      holder({ actor: 'newcomer' }),
    ]);
    await send(first, shop, [...talk, part([costing(0.5)], { ...ago(0.5), ...versions, ...inArm(false) })]);
    await send(first, secret, [part([costing(8)], { conversation: 'talk', prompt: 1, ...ago(1.5), ...inArm(true) })]);
    await send(second, shop, [
      part([costing(4)], { conversation: 'talk', prompt: 2, ...ago(20), agentVersion: '1.0.0' }),
      part([costing(0.25)], { ...ago(1), source: 'import' }),
    ]);
  });
  afterAll(() => service?.stop());

  it("lists a viewer everybody's in the token's repositories, and anybody else only their own", async () => {
    expect(await costs(service.api)).toEqual([8, 4, 2, 0.5, 0.25]);
    expect(await costs(service.api, { team: 'web', offset: 1, limit: 1 })).toEqual([2]);
    expect(await costs(viewer)).toEqual([4, 2, 0.5, 0.25]);
    expect(await costs(viewer, { mine: 'true' })).toEqual([]);
    expect(await costs(second, { mine: 'false' })).toEqual([4, 0.25]);
    for (const api of [second, viewer])
      await expect(costs(api, { actor: 'first' })).rejects.toMatchObject({ status: 403 });
    const { rows } = await viewer.call(listAllTasks, { query: {} });
    expect(rows.map(({ actor }) => actor)).toEqual(Array(5).fill(undefined));
  });

  it("shows a conversation to its actor and admins, without others' tasks or other repositories'", async () => {
    const costFor = async (api: ApiClient) => (await api.call(getConversation, { params })).costUsd;
    expect(await costFor(service.api)).toBe(14);
    expect(await costFor(first)).toBe(10);
    expect(await costFor(await holder({ actor: 'first', repos: [shop] }))).toBe(2);
    await expect(costFor(second)).rejects.toMatchObject({ status: 403 });
    await expect(costFor(viewer)).rejects.toMatchObject({ status: 403 });
    await expect(costFor(await holder({ actor: 'first', repos: [secret] }))).rejects.toMatchObject({ status: 404 });
  });

  it('tells who reports, who is quiet though they import, and to a full admin who never did', async () => {
    const fleet = await (await holder({ roles: ['admin'], repos: [shop] })).call(getFleet, { query: {} });
    expect(await viewer.call(getFleet, { query: {} })).toEqual({ ...fleet, total: 0, members: [] });
    expect(fleet).toMatchObject({
      counts: { reporting: 1, quiet: 1, silent: null },
      versions: [{ agent: 'claude-code', ...versions, via: 'adapter', actors: 1 }],
      // The control group's later conversation does not hide it.
      unapplied: [{ lever: 'tools', cause: 'unsupported', actors: 1, repos: [shop] }],
      members: [
        { actor: 'second', state: 'quiet', setups: [{ agentVersion: '1.0.0' }] },
        { actor: 'first', state: 'reporting', repositories: 1, unapplied: ['tools'] },
      ],
    });
    const { members } = await service.api.call(getFleet, { query: { state: 'silent' } });
    expect(members.map(({ actor }) => actor)).toEqual(['newcomer']);
  });

  it('tells a viewer whose spend is whose only while names are shown, and never the detail', async () => {
    const finance = await holder({ roles: ['viewer'] });
    await service.api.call(setBudget, { body: { actor: 'first', monthlyUsd: 1_000 } });
    const told = async (api: ApiClient) => {
      const answers = [
        api.call(listTotals, { query: { by: 'actor' } }),
        api.call(exportTotals, { query: { by: 'actor' } }),
        api.call(listTotals, { query: { by: 'actor', actor: 'first' } }),
        api.call(getSavings, { query: { actor: 'first' } }).then(({ tasks }) => tasks > 0 && 'first'),
        api.call(listConversations, { query: {} }),
        api.call(getFleet, { query: {} }),
        api.call(listBudgets, {}),
      ];
      return Promise.all(answers.map((each) => each.then(JSON.stringify, String).then((text) => /first/.test(text))));
    };
    const showNames = (value: boolean) =>
      service.api.call(changeSetting, { body: { name: 'ledger.showNames', value } });

    expect(await told(finance)).toEqual(Array(7).fill(false));
    await expect(finance.call(listTotals, { query: { by: 'actor' } })).rejects.toThrow('ledger.showNames');
    expect((await first.call(listOwnTotals, { query: { by: 'actor' } })).rows).toMatchObject([{ key: 'first' }]);
    await showNames(true);
    expect([await told(finance), await told(second)]).toEqual([Array(7).fill(true), Array(7).fill(false)]);
    await expect(finance.call(getConversation, { params })).rejects.toMatchObject({ status: 403 });
    await showNames(false);
  });

  it('prints a report on a model that only subagents used', async () => {
    const subagent = { ...costing(1), model: 'claude-haiku-4-5', subagent: 'explore' };
    await send(first, 'github.com/acme/other', [part([costing(1), subagent], ago(3))]);
    expect((await cli('savings', '--model', 'claude-haiku-4-5')).stdout).toContain('$0.20');
  });

  it('refuses days that are the wrong way round, in a report and in a list', async () => {
    const query = { from: '2026-02-01', to: '2026-01-01' };
    await expect(viewer.call(getSavings, { query })).rejects.toThrow('2026-02-01, is after the last');
    await expect(costs(viewer, query)).rejects.toThrow('2026-02-01, is after the last');
  });

  it('prints each of them', async () => {
    const [listed, csv, one, fleet] = await Promise.all([
      cli('conversations', '--repo', shop, '--limit', '2'),
      cli('tasks', '--actor', 'second', '--csv'),
      cli('conversations', params.id),
      cli('fleet'),
    ]);
    expect(listed.stdout).toMatch(/\$4\.00 +1 .*second.*\n.*\$2\.00 +2 .*first.*\nThere are more/);
    expect(csv.stdout.split('\r\n')[2]).toMatch(/"import",.*,0\.2500,.*"repos=\* actor=second sort=cost"$/);
    expect(one.stdout).toMatch(/\$14\.00 +4 tasks.*The model wrote 320K tokens, reasoning included: \$8\.00\./s);
    expect(fleet.stdout).toMatch(/tools +claude-code +1\n.*--launcher.*second +- +quiet/s);
  });

  it('has nothing of a void task or an erased actor', async () => {
    await service.api.call(voidTask, { params: { id: taskIdOf(talk[1].task) } });
    await service.api.call(erase, { body: { actor: 'second' } });
    expect(await costs(viewer)).toEqual([1, 0.5]);
    expect((await service.api.call(getConversation, { params })).costUsd).toBe(9);
    expect((await service.api.call(getFleet, { query: { repos: shop } })).members.map(({ actor }) => actor)).toEqual([
      'first',
    ]);
  });
});
