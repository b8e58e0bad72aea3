import type { Page } from 'playwright-core';
import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { getPolicy } from '@economizer/contracts/api/policy';
import { ApiClient } from '@economizer/network/api-client';
import { request, shell, taskPart } from '../../harness/batches';
import { type Browser, startBrowser, visit } from '../../harness/browser';
import { economizer } from '../../harness/cli';
import { type Service, startService } from '../../harness/service';

export const headless = { agent: 'claude-code', mode: 'headless' as const };

export const lacksJest = [shell('jest src', 'bash: jest: command not found'), shell('bin/check src')];
export const jestSkill = '`jest` is not available here; run tests with `bin/check` instead.';
export const needsInstall = [shell('npm run lint', 'sh: 1: eslint: not found'), shell('npm ci'), shell('npm run lint')];

/** Each makes these calls, edits a file of its own, and leaves the tool Workflow uncalled. */
export const lessons = (calls: object[], count = 8) =>
  Array.from({ length: count }, () => {
    const catalog = { type: 'catalog', tools: [{ name: 'Bash' }, { name: 'Workflow', tokens: 900 }] };
    const edit = { type: 'call', tool: 'Edit', kind: 'edit', status: 'ok', paths: [`src/${crypto.randomUUID()}.js`] };
    return taskPart({ success: true, events: [catalog, ...[...calls, edit].flatMap((call) => [request(), call])] });
  });

/** As a terminal would have it: a browser sets the unseen backticks of code on lines of their own. */
export const tidied = (text: string) =>
  text
    .replace(/\s+/g, ' ')
    .replace(/` ([^`]+) `( (?=[.,):]))?/g, '`$1`')
    .replace(/\( `/g, '(`');
export const wordsOf = async (page: Page, selector = 'main') => tidied(await page.locator(selector).innerText());

/** Somebody with a token, in a browser tab, a terminal and a REST client. */
async function userOf(browser: Browser, { url }: Service, token: string) {
  const page: Page = await browser.newPage();
  await page.addInitScript(`sessionStorage.setItem('economizer.token', ${JSON.stringify(token)})`);
  const buttons = (name: string | RegExp) => page.getByRole('main').getByRole('button', { name });
  return {
    page,
    buttons,
    api: new ApiClient(url, token),
    /** Gives the page's text. */
    async open(path: string, repo?: string, more = '') {
      await visit(page, url + (repo ? `/repository${path}?repo=${repo}${more}` : path));
      return wordsOf(page);
    },
    /** Gives what it printed, on both streams. */
    async cli(...args: string[]) {
      const { stdout, stderr } = await economizer(args, { env: { ECONOMIZER_URL: url, ECONOMIZER_TOKEN: token } });
      return (stderr + stdout).replace(/\s+/g, ' ');
    },
    press: (name: string | RegExp) => buttons(name).first().click(),
    confirm: (name: string) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click(),
    told: (text: string) => page.getByRole('status').getByText(text).waitFor(),
  };
}
type User = Awaited<ReturnType<typeof userOf>>;

export function useStage() {
  let browser: Browser;
  const issue = async (body: object): Promise<string> => (await stage.service.api.call(issueToken, { body })).token;
  const stage = {
    service: undefined as unknown as Service,
    admin: undefined as unknown as User,
    userWith: async (grant: object) => userOf(browser, stage.service, await issue(grant)),
    clientWith: async (grant: object) => new ApiClient(stage.service.url, await issue(grant)),
    /** As an adapter fetches it. */
    served: (repo: string, more = {}) => stage.service.api.call(getPolicy, { query: { repo, ...headless, ...more } }),
    set: (repos: string, name: string, value: any, mode?: 'headless' | 'interactive') =>
      stage.service.api.call(changeSetting, { body: { repos, name, value, mode } }),
  };
  beforeAll(async () => {
    [browser, stage.service] = await Promise.all([startBrowser(), startService('embedded')]);
    // So that no test's tool use decides another's mask.
    await stage.set('*', 'tools.priorWeight', 0);
    stage.admin = await userOf(browser, stage.service, stage.service.token);
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), stage.service?.stop()]));
  return stage;
}
export type Stage = ReturnType<typeof useStage>;
