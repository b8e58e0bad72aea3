import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { ApiClient } from '@economizer/network/api-client';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { shortDollars } from '@economizer/format/money';
import { type Browser, settled, startBrowser, visit, windows } from '../harness/browser';
import { cliPath } from '../harness/cli';
import { Daemon } from '../../scripts/cluster/daemon';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { accessibilityFaults, textOf } from './checks';
import { type Pages, pagesOf } from './pages';

const repo = 'synthetic.example/shop/checkout';

const shown: Record<keyof Pages, RegExp[]> = {
  overview: [
    /Saving measured -?[\d.]+% -?[\d.]+% to [\d.]+%/,
    /points .* against [\d.]+% in control/,
    /File reads \$/,
    /Compaction, estimated \(pessimistic/,
    /A pause \$/,
  ],
  plan: [/Compaction estimated [\d.]+% of the bill · pessimistic/, /priority tier computed/, /shop\/mobile \$/],
  budgets: [/No budget that you may see/],
  'my spend': [/My spend What your own tasks cost/],
  repositories: [/shop\/checkout [\d,]+ \$[\d.]+ \$[\d.]+ \$[\d.]+/, /shop\/notifications .* not yet known/],
  conversations: [/shop\/\w+ synthetic-\S+ [a-z-]+ · interactive .*? \d+ \d+ \$\d+\.\d\d/, /Next/],
  'all tasks': [/claude-code · headless .*? succeeded \d+ \$\d\.\d\d/],
  conversation: [/Context over time/, /Turn \d+: \$[\d.]+ .* tokens.*: \$[\d.]+\./, /A compaction \(automatic\)/],
  fleet: [/Gone quiet 1 /, /claude-code 1\.0\.0 adapter \S+ \d/, /synthetic-web-3 web gone quiet/],
  approvals: [/npm ci.*It installs something/, /MIX_ENV=ci.*one actor's traces/],
  trials: [/Trial of effort running/, /\d+ with the lever, \d+ without/],
  settings: [/Kill switch/, /levers\.skills = on/],
  'repository savings': [/Cumulative saving computed/, /Tool pruning \$[1-9]/],
  policy: [/"maskedTools": \[ "/, /Trial added: effort/, /Now active: .*bin\/test/],
  skills: [/bin\/test.*? active \d+ confirmations/, /waiting It installs something/],
  skill: [/confirmed pytest → bash: line 1: pytest: command not found/, /\d+ tasks of 3 actors/],
  tools: [/Workflow masked 1,333 0 of \d+/, /Bash kept/],
  loops: [/Turn budget [\d.]+ turns/, /budget backstop/, /at turn \d+\. .*AssertionError/],
  'repository trials': [/Trial of effort running/],
  tasks: [/claude-code · headless policy \d+ \d+ \$0\.\d\d succeeded/, /Older/],
  'repository settings': [/Pauses every lever in synthetic\.example\/shop\/checkout/],
  task: [/Policy version \w{8}/, /bin\/test failed, exit 1 AssertionError/, /Economizer (redirected|would redirect)/],
};

describeWith(['chromium'], 'economizer demo', () => {
  const home = scratchFolder();
  const saved = JSON.stringify({ url: 'http://127.0.0.1:1', token: 'real' });
  const demo = new Daemon({
    name: 'economizer demo',
    command: [process.execPath, cliPath, 'demo', '--days', '21'],
    // Were it to heed the last two, it would ask for the rest of a cluster and take the user's admin token.
    env: {
      HOME: home,
      ECONOMIZER_HOME: home,
      ECONOMIZER_MONGODB_URL: 'mongodb://127.0.0.1:1',
      ECONOMIZER_ADMIN_TOKEN: 'real',
    },
    started: /^Ctrl-C/,
  });
  const printed = (pattern: RegExp) => pattern.exec(demo.output.join('\n'))![1]!;
  let browser: Browser, page: Page, api: ApiClient, pages: Pages;

  beforeAll(async () => {
    writeFileSync(join(home, 'server.json'), saved);
    [browser] = await Promise.all([startBrowser(), demo.start()]);
    const link = printed(/Dashboard: (\S+)/);
    api = new ApiClient(new URL(link).origin, readFileSync(printed(/is in (.+)/), 'utf8').trim());
    pages = await pagesOf(api, repo);
    page = await browser.newPage();
    await visit(page, link);
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), demo.stop()]));

  it.each(Object.keys(shown) as (keyof Pages)[])(
    'fills the %s page: labelled, accessible, and fit for a phone',
    async (name) => {
      await page.setViewportSize(windows.wide);
      await visit(page, pages[name]);
      const text = await textOf(page, 'body');
      for (const pattern of [/^Synthetic data\./, ...shown[name]]) expect(text).toMatch(pattern);
      expect(text).not.toMatch(/NaN|undefined|\[object/);
      expect(await accessibilityFaults(page)).toEqual([]);

      await page.setViewportSize(windows.narrow);
      await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
    },
  );

  it("shows the api's figures, and the policy exactly as an agent gets it", async () => {
    const { costUsd, measured } = await api.call(getSavings, { query: {} });
    await visit(page, pages.overview);
    expect(await textOf(page, '[aria-label=Spend]')).toContain(shortDollars(costUsd));
    expect(await textOf(page, '[aria-label=Saving]')).toContain(`${(measured.saving!.estimate * 100).toFixed(1)}%`);

    await visit(page, pages.policy);
    expect(JSON.parse(await page.getByLabel('The policy as JSON').innerText())).toEqual(
      await api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } }),
    );
  });

  it('keeps filters and pages in the address', async () => {
    const repositories = () => page.getByRole('table').getByRole('link').allInnerTexts();
    await visit(page, pages.repositories);
    await page.getByLabel('Team').selectOption('payments');
    await page.getByRole('searchbox').fill('PRIC');
    await page.keyboard.press('Enter');
    await visit(page, page.url());
    expect(await repositories()).toEqual(['synthetic.example/shop/pricing']);

    await visit(page, pages.tasks);
    const newest = await repositories();
    await page.getByRole('link', { name: 'Older' }).click();
    await page.getByRole('link', { name: newest[0] }).waitFor({ state: 'detached' });
    await settled(page);
    expect(new Set([...newest, ...(await repositories())]).size).toBe(50);
  });

  it('labels a download as synthetic too', async () => {
    await visit(page, '/?by=team');
    const [file] = await Promise.all([page.waitForEvent('download'), page.getByTitle('By team').click()]);
    expect(file.suggestedFilename()).toBe('economizer-synthetic-by-team.csv');
    expect(readFileSync(await file.path(), 'utf8')).toMatch(/^\uFEFF.*^"payments",/ms);
  });

  it("leaves the user's folder as it was, and removes its own", async () => {
    await expect(new ApiClient(api.url, 'real').call(getSavings, { query: {} })).rejects.toMatchObject({ status: 401 });
    await demo.stop('SIGINT');
    expect(readdirSync(home)).toEqual(['server.json']);
    expect(readFileSync(join(home, 'server.json'), 'utf8')).toBe(saved);
    expect(existsSync(dirname(printed(/is in (.+)/)))).toBe(false);
  });
});
