import type { Page } from 'playwright-core';
import { issueToken, listTokens, revokeToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { createSignInCode, endSession, startSession } from '@economizer/contracts/api/dashboard';
import { type Browser, startBrowser, visit } from '../harness/browser';
import { economizer } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { describeWith } from '../harness/needs';
import { startProvider } from '../harness/oidc';
import { type Service, startService } from '../harness/service';
import { accessibilityFaults, textOf } from './checks';

const heading = (page: Page, name: string) => page.getByRole('heading', { name, level: 1 }).waitFor();

async function paste(page: Page, token: string) {
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
}

describeWith(['chromium'], 'signing in to the dashboard', () => {
  let browser: Browser, service: Service, provider: Awaited<ReturnType<typeof startProvider>>;

  beforeAll(async () => {
    const port = await freePort();
    provider = await startProvider(`http://127.0.0.1:${port}`, { viewer: { email: 'viewer@example.com' } });
    [browser, service] = await Promise.all([startBrowser(), startService('embedded', { port, env: provider.env })]);
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), service?.stop(), provider?.stop()]));

  it('takes the link that serve prints, once, and leaves no secret in the log or the address', async () => {
    const link = /Dashboard: (\S+)/.exec(service.logs().join('\n'))![1]!;
    const page = await browser.newPage();
    await visit(page, link);
    expect(page.url()).toBe(`${service.url}/`);
    expect(await textOf(page)).toMatch(/No tasks yet.*economizer import/);
    expect(await textOf(page, 'body')).not.toContain('Synthetic data');
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(service.logs().join()).not.toContain(service.token);
    expect(JSON.stringify(await page.context().storageState())).not.toContain(service.token);

    const tab = await page.context().newPage();
    await visit(tab, `${service.url}/approvals`);
    await heading(tab, 'Approvals');
    await tab.route(`**${endSession.path}`, (route) => route.fulfill({ status: 503, body: '{}' }), { times: 1 });
    await tab.getByRole('button', { name: 'Sign out' }).click();
    await tab.getByRole('status').getByText('You are still signed in').waitFor();
    expect((await service.api.call(listTokens, {})).tokens).toHaveLength(1);
    await tab.getByRole('button', { name: 'Sign out' }).click();
    await heading(tab, 'Sign in');
    expect((await service.api.call(listTokens, {})).tokens).toEqual([]);

    await tab.goto(link);
    await tab.getByRole('alert').getByText('used already').waitFor();
    expect(await accessibilityFaults(tab)).toEqual([]);

    const { stdout } = await economizer(['dashboard'], { env: service.env });
    await tab.goto(stdout.trim());
    await heading(tab, 'Overview');
  });

  it('gives a code to one of many callers, and ends no token but a session', async () => {
    const { code } = await service.api.call(createSignInCode, {});
    const tries = Array.from({ length: 8 }, () => new ApiClient(service.url).call(startSession, { body: { code } }));
    expect((await Promise.allSettled(tries)).filter(({ status }) => status === 'fulfilled')).toHaveLength(1);

    const { token } = await service.api.call(issueToken, { body: { roles: ['viewer'] } });
    expect(await new ApiClient(service.url, token).call(endSession, {})).toEqual({ revoked: false });
    expect((await economizer(['dashboard'], { env: { ...service.env, ECONOMIZER_TOKEN: token } })).stdout).toBe(
      `${service.url}\n`,
    );
  });

  it('takes a pasted token on the page that was asked for, until it is revoked', async () => {
    const telemetry = await service.api.call(issueToken, { body: { roles: ['telemetry'] } });
    const viewer = await service.api.call(issueToken, { body: { roles: ['viewer'] } });
    const page = await browser.newPage();
    await visit(page, `${service.url}/settings`);
    for (const [token, complaint] of [
      ['wrong', 'unknown'],
      ['two words', 'no spaces'],
      [telemetry.token, 'or viewer'],
    ]) {
      await paste(page, token!);
      await page.getByRole('alert').getByText(complaint!).waitFor();
    }

    await paste(page, ` ${viewer.token} `);
    await page.getByText('Settings in force').waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    expect((await page.context().storageState()).origins).toEqual([]);

    await service.api.call(revokeToken, { params: { id: viewer.id } });
    await page.getByRole('link', { name: 'Trials' }).click();
    await page.getByRole('alert').getByText('Your session has ended').waitFor();
  });

  it("goes through the company's provider, and comes back to the page that was asked for", async () => {
    const page = await browser.newPage();
    await visit(page, `${service.url}/trials`);
    await page.getByRole('link', { name: 'Sign in with your company account' }).click();
    await page.locator('input[name=login]').fill('viewer');
    await page.locator('input[name=password]').fill('any');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
    await heading(page, 'Trials');
    expect(page.url()).toBe(`${service.url}/trials`);
    expect(await textOf(page, '.actor')).not.toBe('admin');
  });

  it('serves its pages under a strict policy, and nothing but its own files', async () => {
    const get = (path: string, accept = '*/*') => fetch(service.url + path, { headers: { accept } });
    const policy = (await get('/repository/skills', 'text/html')).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|data:/);
    expect((await get('/v1/nothing', 'text/html')).status).toBe(404);
    expect((await get('/assets/..%2F..%2Fapi.js')).status).toBe(404);
  });
});
