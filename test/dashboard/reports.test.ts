import { readFileSync } from 'node:fs';
import os from 'node:os';
import type { Page } from 'playwright-core';
import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { setBudget } from '@economizer/contracts/api/budgets';
import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { erase } from '@economizer/contracts/api/data';
import { getSavings, listTotals } from '@economizer/contracts/api/savings';
import { reportPullRequest } from '@economizer/contracts/api/trials';
import { taskIdOf } from '@economizer/contracts/hash';
import { dayMs, dayOf } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { MongoClient } from 'mongodb';
import { freePort } from '../../scripts/cluster/daemon';
import { clusterPrograms } from '../../scripts/cluster/servers';
import { type Browser, settled, startBrowser, visit, windows } from '../harness/browser';
import { economizer } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { startProvider } from '../harness/oidc';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { send } from '../ledger/send';
import { costing, inArm, minute, part, request } from '../ledger/tasks';
import { accessibilityFaults, textOf } from './checks';

const [shop, blog, unsure] = ['github.com/acme/shop', 'github.com/acme/blog', 'github.com/acme/unsure'];
const now = new Date();
/** The first moment of the month before last. */
const start = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 2);
const month = dayOf(start).slice(0, 7);
const onDay = (day: number) => ({ startedAt: start + (day - 1) * dayMs });
const sha = 'a'.repeat(40);
const address = 'developer@example.com';

describeWith(['chromium', ...clusterPrograms], 'spend reports, in the cluster with company sign-in', () => {
  let browser: Browser, service: Service, provider: Awaited<ReturnType<typeof startProvider>>, page: Page;

  const sender = async (grant: object) =>
    new ApiClient(service.url, (await service.api.call(issueToken, { body: grant })).token);
  const totals = (on = page) => textOf(on, '[aria-label=Totals] tbody');
  const shows = (selector: string, text: string | RegExp, on = page) =>
    on.locator(selector).filter({ hasText: text }).waitFor();
  const showNames = (value: boolean) => service.api.call(changeSetting, { body: { name: 'ledger.showNames', value } });
  async function csvOf(name: string, on = page) {
    const [file] = await Promise.all([on.waitForEvent('download'), on.getByTitle(name, { exact: true }).click()]);
    return readFileSync(await file.path(), 'utf8')
      .split('\r\n')
      .slice(0, -1);
  }

  beforeAll(async () => {
    const port = await freePort();
    provider = await startProvider(`http://127.0.0.1:${port}`, { developer: { email: address } });
    const env = { ...provider.env, ECONOMIZER_OIDC_ROLES: 'adapter' };
    [browser, service] = await Promise.all([startBrowser(), startService('cluster', { port, env })]);

    const [ci, nightly] = [await sender({ actor: 'ci', team: 'Web' }), await sender({ actor: 'nightly', team: 'web' })];
    const subagent = { ...costing(1), model: 'claude-haiku-4-5', subagent: 'explore' };
    const committed = part([costing(2)], { ...onDay(2), mode: 'interactive' });
    committed.end!.commits = [sha];
    const noisy = Array.from({ length: 80 }, (_, index) =>
      part([costing(index % 4 < 2 ? 0.01 : 0.1)], { ...inArm(index % 2 > 0), ...onDay(-5) }),
    );
    await service.api.call(reportPullRequest, { body: { repo: shop, number: 12, merged: true, commits: [{ sha }] } });
    await Promise.all([
      send(ci, shop, [
        part([costing(1), subagent], { ...onDay(1), workload: 'lint' }),
        committed,
        part([costing(4)], onDay(40)),
      ]),
      send(nightly, blog, [part([costing(8)], { ...onDay(20), workload: '=docs' })]),
      send(service.api, unsure, noisy),
    ]);
    page = await browser.newPage();
    await visit(page, service.url + signInPath((await service.api.call(createSignInCode, {})).code));
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), service?.stop(), provider?.stop()]));

  it('reports a calendar month or a range of days, and keeps that on the way to a repository', async () => {
    await page.getByLabel('Period').selectOption(month);
    await shows('[aria-label=Spend]', '$11.20');

    await page.getByLabel('Period').selectOption('range');
    await page.getByLabel('First day').fill(`${month}-02`);
    await page.getByLabel('Last day').fill(`${month}-20`);
    await shows('[aria-label=Spend]', '$10.00');
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('link', { name: shop }).click();
    await shows('[aria-label=Spend]', '$2.00');
    await page.getByRole('link', { name: 'Policy' }).click();
    await page.getByRole('link', { name: 'Savings' }).click();
    await shows('[aria-label=Spend]', '$2.00');
    expect(await page.getByLabel('First day').inputValue()).toBe(`${month}-02`);
  });

  it('totals by repository, actor, workload and team, whatever its case, and filters by a row', async () => {
    await visit(page, `/?month=${month}`);
    for (const [by, first, rows] of [
      ['repository', blog, /^\S+blog 1 \$8\.00 .* \S+shop 2 \$3\.20/],
      ['team', 'Web', /^Web 3 \$11\.20 \S+ \S+$/],
      ['actor', 'nightly', /^nightly 1 \$8\.00 .* ci 2 \$3\.20/],
      ['workload', '=docs', /^=docs 1 \$8\.00 .* unknown 1 \$2\.00 .* lint 1 \$1\.20/],
    ] as const) {
      await page.getByLabel('Group by').selectOption(by);
      await shows('[aria-label=Totals]', first);
      expect(await totals()).toMatch(rows);
    }
    await page.getByRole('link', { name: 'lint' }).click();
    await shows('[aria-label=Spend]', '$1.20');
    expect(await page.getByLabel('Workload', { exact: true }).inputValue()).toBe('lint');
  });

  it('gives the cost of a merged pull request', async () => {
    await visit(page, '/?by=pull-request');
    expect(await totals()).toMatch(/^github\.com\/acme\/shop#12 1 \$2\.00 \S+ \S+$/);
  });

  it('has a report for a model that only subagents used', async () => {
    await visit(page, '/?model=claude-haiku-4-5');
    expect(await textOf(page, '[aria-label=Spend]')).toContain('$0.20');
  });

  it('calls a saving inconclusive in the ranking where its interval holds zero', async () => {
    await visit(page, '/repositories?find=unsure');
    expect(await textOf(page, 'tbody')).toMatch(/ inconclusive \(-[\d.]+% to [\d.]+%\)$/);
    expect((await csvOf('Repositories'))[1]).toContain(',"inconclusive",-');
  });

  it('saves any table as CSV that names its filters and holds no formula', async () => {
    await visit(page, `/?month=${month}&team=WEB&by=workload`);
    const [header, first, ...rest] = await csvOf('By workload');
    expect(header).toMatch(/^\uFEFFworkload,tasks,.*,cost_usd,.*,filters$/);
    expect(first).toMatch(new RegExp(`^"'=docs",1,.*,8\\.0000,.*,"repos=\\* team=WEB month=${month}"$`));
    expect(rest).toHaveLength(2);

    await service.api.call(changeSetting, { body: { name: 'ledger.outcomeDays', value: 9, repos: shop } });
    await visit(page, `/repository/settings?repo=${shop}&month=${month}`);
    expect(await csvOf('Changed settings')).toEqual([
      expect.stringMatching(/^\uFEFFSetting,.*,filters$/),
      expect.stringMatching(`^"ledger.outcomeDays.*9.*,"view=/repository/settings repo=${shop}"$`),
    ]);
  });

  it('lists conversations and tasks across repositories, by cost or time, and leads to one', async () => {
    const costs = () => page.locator('tbody td:last-child').allInnerTexts();
    await visit(page, `/conversations?month=${month}`);
    expect(await costs()).toEqual(['$8.00', '$2.00', '$1.20']);
    expect((await csvOf('Conversations'))[1]).toMatch(`"${blog}","nightly",,"claude-code","headless","'=docs"`);

    await page.getByLabel('List').selectOption('tasks');
    // The link to click is that of the new list.
    await visit(page, page.url());
    await page.getByRole('link', { name: 'ci', exact: true }).first().click();
    await page.getByLabel('Period').selectOption('');
    await page.getByLabel('Order').selectOption('time');
    await visit(page, page.url());
    expect(await costs()).toEqual(['$4.00', '$2.00', '$1.20']);
    await page.locator('tbody a').first().click();
    await page.getByRole('link', { name: 'Its context and dearest turns' }).click();
    await shows('[aria-label=Cost]', '$4.00');

    await visit(page, '/conversations?mine=true&page=4');
    expect(await costs()).toEqual(Array(5).fill('$0.01'));
    expect(await page.getByRole('button', { name: 'Next' }).isDisabled()).toBe(true);
  });

  it("draws a conversation's pause, miss and compaction, and shows its actor in the fleet", async () => {
    const at = Date.now() - dayMs;
    const header = { conversation: 'drawn', mode: 'interactive', agentVersion: '<b>9</b>', startedAt: at };
    const events = [
      request({ cacheWrite: 100_000 }, { at }),
      request({ cacheWrite: 101_000 }, { at: at + 20 * minute }),
      { type: 'compaction', trigger: 'manual', at: at + 21 * minute },
      request({ cacheRead: 20_000 }, { at: at + 22 * minute }),
    ];
    const drawn = part(events, { ...header, ...inArm(true, { skipped: { cache: 'chosen-by-user' } }) });
    await send(await sender({ actor: 'drawer' }), 'github.com/acme/drawn', [drawn]);

    await visit(page, `/conversations/${taskIdOf(drawn.task)}`);
    expect(await textOf(page)).toContain(
      'expired in a pause of 20 min 0 s, so 100K tokens were paid for again: $0.58.',
    );
    const marks = ['.recharts-reference-line-line', '.recharts-line-dot'].map((mark) => page.locator(mark).count());
    expect(await Promise.all(marks)).toEqual([2, 1]);

    await visit(page, '/fleet?state=reporting');
    expect(await textOf(page, '[aria-label=Actors] tbody')).toMatch(
      /^drawer reporting .* claude-code <b>9<\/b> \(adapter\) cache 1$/,
    );
    expect(await textOf(page, '[aria-label="Levers not applied"]')).toMatch(
      /cache claude-code A flag .* In github\.com\/acme\/drawn\. 1/,
    );
  });

  it('tells a viewer who spent it once names are shown, and links to no detail that is not theirs', async () => {
    const own = await browser.newPage();
    await visit(own, service.url);
    await own.getByLabel(/token/i).fill((await service.api.call(issueToken, { body: { roles: ['viewer'] } })).token);
    await own.keyboard.press('Enter');
    await own.getByLabel('Group by').selectOption('actor');
    await shows('[role=alert]', 'to viewers once `ledger.showNames` is on', own);

    await showNames(true);
    await visit(own, `/?month=${month}&by=actor`);
    expect(await totals(own)).toMatch(/^nightly 1 \$8\.00/);
    await visit(own, `/conversations?month=${month}`);
    expect(await textOf(own, 'tbody tr:first-child')).toContain('nightly');
    expect(await own.locator('tbody td:first-child a').count()).toBe(0);
    await own.close();
    await showNames(false);
  });

  it('shows a person their own spend alone, and their name to viewers only while that is on and until erasure', async () => {
    const own = await browser.newPage({ viewport: windows.narrow });
    const signIn = () => own.getByRole('link', { name: 'Sign in with your company account' }).click();
    await visit(own, service.url);
    await signIn();
    await own.locator('input[name=login]').fill('developer');
    await own.locator('input[name=password]').fill('any');
    await own.getByRole('button', { name: 'Sign-in' }).click();
    await own.getByRole('button', { name: 'Continue' }).click();
    await own.getByText('None of your tasks match').waitFor();

    const actor = (await own.locator('.actor').textContent())!;
    const theirs = await sender({ actor });
    await send(theirs, shop, [part([costing(16)], onDay(3))]);
    await own.reload();
    await settled(own);
    expect(await textOf(own, '[aria-label=Spend]')).toContain('$16.00 1 task');
    expect(await own.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'My conversations',
      'Budgets',
      'My spend',
    ]);
    expect((await csvOf('By repository', own))[1]).toMatch(new RegExp(`^"${shop}",1,.*actor=${actor}"$`));
    expect(await accessibilityFaults(own)).toEqual([]);
    await expect(theirs.call(getSavings, { query: { actor } })).rejects.toMatchObject({ status: 403 });
    const env = { ...service.env, ECONOMIZER_TOKEN: (await service.api.call(issueToken, { body: { actor } })).token };
    expect((await economizer(['savings', '--mine', '--month', month], { env })).stdout).toMatch(
      /You spent \$16\.00 on 1 task.*acme\/shop/s,
    );

    await own.getByRole('link', { name: 'My conversations' }).click();
    await shows('[aria-label=Conversations] tbody', '$16.00', own);
    expect(await own.locator('[aria-label=Conversations] tbody tr').count()).toBe(1);
    await own.locator('tbody a').click();
    await own.getByText('The model wrote 640K tokens, reasoning included: $16.00.').waitFor();

    await send(theirs, shop, [part([costing(6)], { startedAt: Date.now() })]);
    for (const scope of [{}, { actor: '*' }]) await service.api.call(setBudget, { body: { ...scope, monthlyUsd: 10 } });
    await own.getByRole('link', { name: 'Budgets' }).click();
    await shows('[aria-label=People] tbody', '$6.00', own);
    expect(await textOf(own)).not.toContain('the organisation');

    const mongo = new MongoClient(service.servers!.env.ECONOMIZER_MONGODB_URL!, { runtimeAdapters: { os } });
    const stored = async () => JSON.stringify(await mongo.db().collection('documents').find().toArray());
    const name = async () => (await service.api.call(listTotals, { query: { by: 'actor', actor } })).rows[0]?.name;
    try {
      expect(await stored()).not.toContain(address);
      await showNames(true);
      await own.getByRole('button', { name: 'Sign out' }).click();
      await signIn();
      await until('the name is kept', name);
      await visit(page, '/budgets');
      await shows('main li', `budget for ${address} has reached 50%`);
      await visit(page, '/?by=actor');
      expect(await totals()).toContain(`${address} (${actor}) 2 $22.00`);
      expect((await csvOf('By actor'))[1]).toContain(`,"${address}",`);
      await visit(page, '/conversations');
      expect(await textOf(page, 'tbody tr:first-child')).toContain(address);
      expect(await stored()).toContain(address);

      await service.api.call(erase, { body: { actor } });
      await until('nothing of the person is left', async () => !new RegExp(`${address}|${actor}`).test(await stored()));
      await visit(page, '/?by=actor');
      expect(await totals()).not.toContain(actor);
    } finally {
      await mongo.close();
    }
  });
});
