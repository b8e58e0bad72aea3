import { changeSetting, issueToken, pause, resume } from '@economizer/contracts/api/admin';
import { addAlias } from '@economizer/contracts/api/aliases';
import {
  checkCap,
  getWebhook,
  listAlerts,
  listBudgets,
  removeBudget,
  scrapeSpend,
  setBudget,
  setWebhook,
} from '@economizer/contracts/api/budgets';
import { auditLog, erase } from '@economizer/contracts/api/data';
import { sendEvents } from '@economizer/contracts/api/ingest';
import { dayMs } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { taskPart } from '../harness/batches';
import { economizer } from '../harness/cli';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { claudeLog, exportOf, post } from '../telemetry/exports';
import { percentsIn, type Receiver, secretPath, startReceiver } from './receiver';
import { costing, spend } from './spend';

let service: Service, api: ApiClient, receiver: Receiver;

beforeAll(async () => {
  [service, receiver] = await Promise.all([
    startService('embedded', { env: { ECONOMIZER_SWEEP_SECONDS: '0.2' } }),
    startReceiver(),
  ]);
  ({ api } = service);
  await api.call(setWebhook, { body: { url: receiver.url } });
});
afterAll(() => Promise.all([service?.stop(), receiver?.stop()]));

const as = async (body: object) => new ApiClient(service.url, (await api.call(issueToken, { body })).token);
const set = (body: any, by = api) => by.call(setBudget, { body });
const cli = (...args: string[]) => economizer(['budget', ...args], { env: service.env });
const alertsOn = async (text: string, by = api) =>
  (await by.call(listAlerts, { query: { limit: 1_000 } })).alerts.filter((each) => each.text.includes(text));
const taken = (text: string, count: number) =>
  until(`${count} alerts on ${text} arrive`, () => receiver.about(text).length >= count && receiver.about(text));
const reached = async (by: ApiClient, repo: string, workload?: string) =>
  (await by.call(checkCap, { query: { repo, workload } })).reached;
const standingOf = (scope: object, spentUsd: number) =>
  until(`${JSON.stringify(scope)} has spent ${spentUsd}`, async () =>
    (await api.call(listBudgets, {})).budgets.find(
      (each: any) => Object.entries(scope).every(([name, value]) => each[name] === value) && each.spentUsd === spentUsd,
    ),
  );

describe('a budget', () => {
  it('counts metered spend of this month in its scope, and tells what it leaves out', async () => {
    const repo = 'example.com/counting/shop';
    const member = await as({ team: 'Counting' });
    await spend(member, repo, 3, { workload: 'Count' });
    await spend(await as({ team: 'counting' }), 'example.com/other/counted', 6);
    await spend(member, repo, 30, { billing: 'subscription' });
    await spend(member, repo, 30, { startedAt: Date.now() - 32 * dayMs });
    await spend(member, repo, 30, { model: 'a-model-with-no-price' });
    for (const scope of [{ team: 'COUNTING' }, { repos: 'example.com/counting/*' }, { workload: 'count' }])
      await set({ ...scope, monthlyUsd: 100 });

    const leftOut = { subscriptionUsd: 30, unpricedRequests: 1 };
    expect(await standingOf({ team: 'COUNTING' }, 9)).toMatchObject(leftOut);
    expect(await standingOf({ repos: 'example.com/counting/*' }, 3)).toMatchObject(leftOut);
    expect(await standingOf({ workload: 'count' }, 3)).toMatchObject({ subscriptionUsd: 0, unpricedRequests: 0 });
    const { stdout } = await cli();
    expect(stdout).toMatch(/team COUNTING +warns +\$100\.00 +at least \$9\.00 +9% .*partly priced/);
    expect(stdout).toContain('team COUNTING: Not counted, for lack of a price: 1 request.');
    expect(stdout).toContain('A forecast is an estimate.');
  });

  it('follows a repository to its new name', async () => {
    const [repo, to] = ['example.com/before/name', 'example.com/after/name'];
    await spend(api, repo, 3);
    await set({ repos: repo, monthlyUsd: 100 });
    await api.call(addAlias, { body: { repo, to } });
    await until('the history has moved', () => spend(api, to, 6).then(Boolean, () => false));
    await standingOf({ repos: repo }, 9);
  });

  it('is set and removed in the command line, which refuses what makes no sense', async () => {
    const said = async (...args: string[]) => cli(...args).then(({ stdout, stderr }) => stdout + stderr);
    expect(await said('set', '$1,500', '--team', 'typo', '--cap')).toBe(
      'Set a cap of $1,500.00 a month for team typo. It covers no spend so far this month: check the name.\n',
    );
    expect(await said('set', '2000', '--team', 'Typo')).toContain('Set a cap of $2,000.00');
    expect(await said('remove', '--team', 'typo')).toBe('Removed the cap of $2,000.00 a month for team Typo.\n');
    expect(await said('set', '1,5')).toContain('Give dollars a month');
    await expect(set({ monthlyUsd: 0 })).rejects.toThrow('must be at least one cent');
    await expect(set({ monthlyUsd: 5, team: ' ' })).rejects.toMatchObject({ status: 400 });
    await expect(set({ monthlyUsd: 5, team: 'a', workload: 'b' })).rejects.toThrow('name at most one');
    await expect(set({ monthlyUsd: 5, teams: 'a' })).rejects.toThrow('There is no field "teams"');
    await expect(api.call(removeBudget, { body: { team: 'typo' } })).rejects.toThrow('no budget for team typo');
  });
});

describe('alerts', () => {
  it('go out at 50, 80 and 100%, and after a raise only for what is news', async () => {
    const repo = 'example.com/alerts/raised';
    await set({ repos: repo, monthlyUsd: 30 });
    await spend(api, repo, 15);
    expect((await taken(repo, 1))[0]).toMatch(/budget for \S+raised has reached 50%\. Spent: \$15\.00 of \$30\.00\./);
    await spend(api, repo, 18);
    await taken(repo, 3);
    await set({ repos: repo, monthlyUsd: 60 });
    await spend(api, repo, 15);
    expect(percentsIn(await taken(repo, 4))).toEqual([50, 80, 100, 80]);
    expect(await alertsOn(repo)).toHaveLength(4);
  });

  it('wait for a webhook that fails, and never show its address', async () => {
    const repo = 'example.com/alerts/retried';
    receiver.answer = (response) => response.writeHead(500);
    await set({ repos: repo, monthlyUsd: 30 });
    await spend(api, repo, 15);
    const attempts = () => receiver.attempts.filter(({ body }) => body.text.includes(repo));
    await until('it is tried again', () => attempts().length >= 2);
    expect(await alertsOn(repo)).toMatchObject([{ deliveredAt: null, failure: 'the webhook answered 500' }]);
    expect((await cli('webhook', 'test')).stderr).toContain('not delivered: the webhook answered 500.');

    receiver.answer = undefined;
    await until('it is delivered', async () => (await alertsOn(repo))[0].deliveredAt);
    expect([receiver.about(repo).length, new Set(attempts().map(({ id }) => id)).size]).toEqual([1, 1]);
    const headers = { authorization: `Bearer ${service.token}` };
    const shown = [
      await api.call(getWebhook, {}),
      await api.call(auditLog, { query: {} }),
      await alertsOn(repo),
      await (await fetch(`${service.url}/v1/export`, { headers })).text(),
      service.logs(),
    ];
    expect(shown[3]).toContain('unpricedRequests');
    expect(JSON.stringify(shown)).not.toContain(secretPath);
  });

  it('tell of a runaway conversation once and while it runs, but not of imported history or a resend', async () => {
    const repo = 'example.com/alerts/runaway';
    const send = (...parts: object[]) => api.call(sendEvents, { body: { v: 1, repo, parts: parts.map(taskPart) } });
    await spend(api, repo, 300, { source: 'import' });
    await spend(api, repo, 300, { billing: 'subscription' });
    const resent = { task: { conversation: 'resent' }, events: costing(60), end: undefined };
    for (let times = 0; times < 3; times++) await send(resent);

    const task = { conversation: 'runs-away', workload: '<!channel> @here' };
    await send({ task, events: costing(60) });
    const open = (from: number) => ({ task: { ...task, prompt: 1 }, from, events: costing(30), end: undefined });
    await send(open(0));
    await send(open(1));
    const [text] = await taken(repo, 1);
    expect(text).toContain(
      'workload &lt;!channel&gt; @\u200bhere, by actor admin, has cost $120.00, past the limit of $100.00',
    );
    await send(open(2));

    await api.call(changeSetting, { body: { repos: repo, name: 'ledger.runawayUsd', value: 5 } });
    await send(open(3));
    await spend(api, repo, 6);
    await taken(repo, 2);
    expect((await alertsOn(repo)).map(({ alert }) => alert.spentUsd)).toEqual([6, 120]);
  });
});

describe('telemetry', () => {
  it('counts under the organisation, though it names no repository, and its shared actor is no person', async () => {
    const { token } = await api.call(issueToken, { body: { roles: ['telemetry'], actor: 'all-laptops' } });
    await Promise.all([set({ monthlyUsd: 1e6 }), set({ actor: '*', monthlyUsd: 1e6 })]);
    const total = async () => (await api.call(listBudgets, {})).budgets[0].spentUsd;
    const before = await total();
    const log = claudeLog({ 'event.timestamp': new Date().toISOString() });
    await post({ url: service.url, token }, exportOf([log.request(0, 100_000)]));
    await until('it is counted', async () => (await total()) > before);
    expect((await total()) - before).toBeCloseTo(0.30015, 6);
    expect(JSON.stringify((await api.call(listBudgets, {})).eachPerson)).not.toContain('all-laptops');
    for (const body of [{}, { actor: '*' }]) await api.call(removeBudget, { body });
  });
});

describe('a cap', () => {
  it('refuses only its own scope, not while paused, and no longer once raised', async () => {
    const repo = 'example.com/caps/shop';
    const [member, other] = [await as({ team: 'Capped' }), await as({})];
    await spend(member, repo, 15);
    await set({ team: 'capped', monthlyUsd: 15 });
    await standingOf({ team: 'capped' }, 15);
    expect(await reached(member, repo)).toBeNull();

    expect((await set({ team: 'capped', monthlyUsd: 15, cap: true })).notice).toContain('runs are refused from now on');
    expect(await reached(member, 'example.com/any/other')).toMatch(/^The monthly cap for team capped is reached\. /);
    expect(await reached(other, repo)).toBeNull();
    await taken('cap for team capped has reached 100%', 1);

    await api.call(pause, { body: { repos: repo } });
    expect(await reached(member, repo)).toBeNull();
    await api.call(resume, { body: { repos: repo } });
    expect(await reached(member, repo)).not.toBeNull();
    expect(await set({ team: 'capped', monthlyUsd: 16 })).toMatchObject({ cap: true });
    expect(await reached(member, repo)).toBeNull();
    await api.call(removeBudget, { body: { team: 'capped' } });
  });

  it("changes a policy's ETag once, and neither that nor its version with spend", async () => {
    const look = async () => {
      const address = `${service.url}/v1/policy?repo=example.com/caps/idle&agent=pi&mode=headless`;
      const answer = await fetch(address, { headers: { authorization: `Bearer ${service.token}` } });
      const { version, hasCap } = (await answer.json()) as any;
      return { version, hasCap, etag: answer.headers.get('etag') };
    };
    const before = await look();
    await set({ repos: 'example.com/caps/*', monthlyUsd: 60, cap: true });
    const capped = await look();
    expect([before.hasCap, capped.hasCap, capped.version]).toEqual([undefined, true, before.version]);
    expect(capped.etag).not.toBe(before.etag);
    await spend(api, 'example.com/caps/shop', 60);
    await until('the cap is reached', () => reached(api, 'example.com/caps/idle'));
    expect(await look()).toEqual(capped);
  });
});

describe('a budget for each person', () => {
  const repo = 'example.com/people/shop';
  let first: ApiClient, second: ApiClient;
  const people = async (by: ApiClient) => (await by.call(listBudgets, {})).eachPerson!.people.map(({ actor }) => actor);

  beforeAll(async () => {
    [first, second] = [await as({ actor: 'first' }), await as({ actor: 'second', roles: ['adapter', 'viewer'] })];
    await spend(first, repo, 15);
    await spend(second, repo, 3);
    await spend(second, repo, 30, { workload: 'nightly' });
    await set({ actor: '*', monthlyUsd: 15, cap: true });
  });

  it("counts each apart, leaves CI jobs out, and yields to an actor's own", async () => {
    expect(await until('it is reached', () => reached(first, repo))).toMatch(/^Your monthly cap is reached/);
    expect([await reached(second, repo), await reached(first, repo, 'nightly')]).toEqual([null, null]);
    await taken('actor first', 3);
    await set({ actor: 'first', monthlyUsd: 100 });
    expect(await reached(first, repo)).toBeNull();
    await api.call(removeBudget, { body: { actor: 'first' } });
  });

  it('is shown to its person and to admins, as are its alerts', async () => {
    expect([await people(first), await people(second)]).toEqual([['first'], ['second']]);
    expect(await people(api)).toEqual(expect.arrayContaining(['first', 'second']));
    expect([(await alertsOn('', first)).length, await alertsOn('actor first', second)]).toEqual([3, []]);
    expect((await first.call(listBudgets, {})).budgets).toEqual([]);
    expect(await api.call(scrapeSpend, {})).not.toContain('actor:');
  });

  it('leaves nothing of an erased actor', async () => {
    await set({ actor: 'first', monthlyUsd: 15 });
    await api.call(erase, { body: { actor: 'first' } });
    await until('the spend is gone', async () => !JSON.stringify(await api.call(listBudgets, {})).includes('first'));
    expect(await alertsOn('actor first')).toEqual([]);
  });
});

it('a token for some repositories sees and sets only the budgets within them', async () => {
  const scoped = await as({ roles: ['admin'], repos: ['example.com/counting/*'] });
  await set({ repos: 'example.com/counting/shop', monthlyUsd: 1 }, scoped);
  for (const scope of [{}, { repos: 'example.com/*' }, { team: 'counting' }, { actor: '*' }]) {
    await expect(set({ ...scope, monthlyUsd: 1 }, scoped)).rejects.toMatchObject({ status: 403 });
    await expect(scoped.call(removeBudget, { body: scope })).rejects.toMatchObject({ status: 403 });
  }
  const { budgets, eachPerson } = await scoped.call(listBudgets, {});
  expect(budgets.map(({ repos }) => repos).sort()).toEqual(['example.com/counting/*', 'example.com/counting/shop']);
  expect(eachPerson!.people).toEqual([]);
  await taken('counting/shop', 3);
  expect(await alertsOn('', scoped)).toHaveLength(3);
});

it('the metrics of spend are only for a viewer of all repositories', async () => {
  expect(await (await fetch(`${service.url}/metrics`)).text()).not.toMatch(/economizer_(month|budget)_/);
  const scoped = await as({ roles: ['viewer'], repos: ['example.com/*'] });
  await expect(scoped.call(scrapeSpend, {})).rejects.toMatchObject({ status: 403 });
  expect(await (await as({ roles: ['viewer'] })).call(scrapeSpend, {})).toContain('economizer_month_spend_usd');
});

it('spend is a metric, by the dearest fifty teams', async () => {
  const teams = Array.from({ length: 55 }, (_, at) => `small-${at}`);
  await Promise.all(teams.map(async (team) => spend(await as({ team }), 'example.com/metric/shop', 0.15)));
  const lines = await until('all are counted', async () => {
    const all = (await api.call(scrapeSpend, {})).split('\n');
    return all.some((line) => line.includes('team="(other)"')) && all;
  });
  expect(lines.filter((line) => line.startsWith('economizer_month_spend_usd{'))).toHaveLength(51);
  expect(lines).toEqual(
    expect.arrayContaining([
      'economizer_month_spend_usd{team="counting"} 9',
      'economizer_budget_usd{budget="team:counting"} 100',
      'economizer_budget_spent_usd{budget="team:counting"} 9',
      'economizer_month_unpriced_requests 1',
    ]),
  );
});
