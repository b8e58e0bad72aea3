import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { issueToken } from '@economizer/contracts/api/admin';
import { checkCap, setBudget } from '@economizer/contracts/api/budgets';
import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { dayMs } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { type Receiver, secretPath, startReceiver } from '../budgets/receiver';
import { spend } from '../budgets/spend';
import { type Browser, startBrowser, visit, windows } from '../harness/browser';
import { describeWith } from '../harness/needs';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { accessibilityFaults, textOf } from './checks';

const repo = 'example.com/acme/shop';
const team = '<img src=x onerror=alert(1)>';

describeWith(['chromium'], 'budgets in the dashboard', () => {
  let browser: Browser, service: Service, receiver: Receiver, page: Page, member: ApiClient, memberToken: string;

  const press = (name: string, on = page) => on.getByRole('main').getByRole('button', { name }).first().click();
  const confirm = (name: string, on = page) =>
    on.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  const told = (text: string, on = page) => on.getByRole('status').getByText(text).waitFor();
  const issue = async (body: object) => (await service.api.call(issueToken, { body })).token;
  const reached = async () => (await member.call(checkCap, { query: { repo } })).reached;
  async function budgetsFor(token: string) {
    const own = await browser.newPage();
    await visit(own, service.url);
    await own.getByLabel(/token/i).fill(token);
    await own.keyboard.press('Enter');
    await own.getByRole('navigation').getByRole('link', { name: 'Budgets' }).click();
    await own.getByRole('heading', { name: 'Alerts' }).waitFor();
    return own;
  }

  beforeAll(async () => {
    [browser, service, receiver] = await Promise.all([startBrowser(), startService('embedded'), startReceiver()]);
    memberToken = await issue({ actor: 'member', team, roles: ['adapter', 'viewer'] });
    member = new ApiClient(service.url, memberToken);
    await spend(member, repo, 15);
    await spend(member, repo, 3, { model: 'a-model-with-no-price' });
    await spend(service.api, repo, 120);
    await spend(service.api, 'example.com/acme/old', 3, { startedAt: Date.now() - dayMs, workload: 'old' });
    page = await browser.newPage();
    await visit(page, service.url + signInPath((await service.api.call(createSignInCode, {})).code));
    await visit(page, '/budgets');
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), service?.stop(), receiver?.stop()]));

  it('an admin adds a cap, which refuses runs until it is raised', async () => {
    await press('Add budget');
    await page.getByRole('combobox', { name: /^For/ }).selectOption('team');
    await page.getByLabel('Team, as tokens name it').fill(team);
    await page.getByLabel('Dollars a month').fill('15');
    await page.getByLabel('Once it is spent').selectOption('cap');
    await confirm('Add budget');
    await told('It is spent already, so new headless runs are refused');
    expect(await textOf(page, '[aria-label=Budgets] tbody')).toContain(
      `team ${team} Not counted, for lack of a price: 1 request. cap $15.00 at least $15.00 100%`,
    );
    expect(await textOf(page)).toContain('A forecast is an estimate.');
    expect(await reached()).not.toBeNull();

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByText(`to look at: team ${team} (cap reached)`).getByRole('link').click();
    await press('Change');
    await page.getByLabel('Dollars a month').fill('99.50');
    await confirm('Change');
    await told('The budget is changed.');
    expect(await textOf(page, '[aria-label=Budgets] tbody')).toContain('cap $99.50 at least $15.00 15%');
    expect(await reached()).toBeNull();

    const [file] = await Promise.all([page.waitForEvent('download'), press('CSV')]);
    expect(readFileSync(await file.path(), 'utf8')).toMatch(/"cap",99\.5000,15\.0000,"15%",.*"month=\d{4}-\d\d"/);
  });

  it('an admin sets the webhook, which gets the alerts that were waiting', async () => {
    expect(await textOf(page)).toContain('No webhook is set');
    await press('Set webhook');
    await page.getByLabel('Address').fill(receiver.url);
    await confirm('Set webhook');
    await until('they arrive', () => receiver.taken.length === 4);
    await press('Send a test');
    await told('The webhook took the test message.');
    expect((await textOf(page)).match(/sent \d{4}-/g)).toHaveLength(4);
    expect(await page.content()).not.toContain(secretPath);

    await service.api.call(setBudget, { body: { actor: '*', monthlyUsd: 1_000 } });
    await visit(page, '/budgets');
    expect(await textOf(page, '[aria-label=People] tbody')).toMatch(/^ ?actor admin .*\$120\.00 12% .*actor member/);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.setViewportSize(windows.narrow);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(windows.narrow.width);
    await page.getByRole('link', { name: 'See the conversation' }).click();
    await page.getByText('$120.00').first().waitFor();
  });

  it("a viewer sees no other person's budget or runaway, and no button", async () => {
    const own = await budgetsFor(memberToken);
    await own.getByText('actor member').waitFor();
    expect(await textOf(own)).not.toMatch(/actor admin|Runaway|Change|Add budget|webhook/);
  });

  it('an admin of some repositories adds and removes a budget for those, and is offered nothing else', async () => {
    const own = await budgetsFor(await issue({ roles: ['admin'], repos: ['example.com/acme/s*'] }));
    await press('Add budget', own);
    expect(await own.getByRole('combobox', { name: /^For/ }).innerText()).toBe('Repositories');
    await own.getByLabel('Pattern').fill('example.com/*');
    await own.getByLabel('Dollars a month').fill('1000');
    await confirm('Add budget', own);
    await own.getByRole('alert').getByText('does not cover example.com/*').waitFor();
    await own.getByLabel('Pattern').fill(repo);
    await confirm('Add budget', own);
    await told('The budget is set.', own);
    expect(await textOf(own)).not.toMatch(/team |webhook/);
    await press('Remove', own);
    await confirm('Remove', own);
    await told('The budget is removed.', own);
    expect(await own.getByRole('button', { name: /Change|Remove/ }).count()).toBe(0);
  });
});
