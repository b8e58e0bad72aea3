import type { Page } from 'playwright-core';
import { changeSetting } from '@economizer/contracts/api/admin';
import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { startTrial, stopTrial } from '@economizer/contracts/api/trials';
import { request, shell, taskPart, teach } from '../harness/batches';
import { type Browser, startBrowser, visit } from '../harness/browser';
import { economizer } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { type Service, startService } from '../harness/service';
import { send } from '../ledger/send';
import { costing, growingTo, inArm, part } from '../ledger/tasks';
import { accessibilityFaults, textOf } from './checks';
import { type Pages, pagesOf } from './pages';

const repo = 'example.com/acme/shop';

/** Each must install something before its linter runs, and leaves one tool uncalled. */
const lessons = (error = 'sh: 1: eslint: not found', tool = 'Workflow', more: object[] = [], task = {}) =>
  Array.from({ length: 8 }, (_, index) => {
    const edit = { type: 'call', tool: 'Edit', kind: 'edit', status: 'ok', paths: [`src/${index}.js`] };
    const calls = [shell('npm run lint', error), shell('npm ci'), shell('npm run lint'), edit];
    const catalog = { type: 'catalog', tools: [{ name: 'Bash' }, { name: tool, tokens: 900 }] };
    return taskPart({ task, events: [catalog, ...calls.flatMap((call) => [request(), call]), ...more], success: true });
  });

describeWith(['chromium'], 'an admin in the dashboard', () => {
  let browser: Browser, service: Service, page: Page, pages: Pages;
  const served = (of = repo) =>
    service.api.call(getPolicy, { query: { repo: of, agent: 'claude-code', mode: 'headless' } });
  const press = (name: string | RegExp) => page.getByRole('main').getByRole('button', { name }).first().click();
  const confirm = (name: string) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  const told = (text: string) => page.getByRole('status').getByText(text).waitFor();

  beforeAll(async () => {
    [browser, service] = await Promise.all([startBrowser(), startService('embedded')]);
    await teach(service.api, repo, lessons());
    pages = await pagesOf(service.api, repo);
    page = await browser.newPage();
    await visit(page, service.url + signInPath((await service.api.call(createSignInCode, {})).code));
  });
  afterEach(() => expect(browser.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.stop(), service?.stop()]));

  it("takes a step of one repository's plan, which the plan then leaves out", async () => {
    const [long, other] = ['example.com/acme/long', 'example.com/acme/other'];
    for (const each of [long, other]) await send(service.api, each, [growingTo(350_000)]);
    const planOf = async (...args: string[]) => (await economizer(['plan', ...args], { env: service.env })).stdout;
    expect(await planOf('--repo', long)).toMatch(
      /1\. Compaction +\$[\d.]+ +estimated.*set levers\.compaction on --repo example\.com\/acme\/long\n/s,
    );

    await visit(page, `/repository/plan?repo=${long}`);
    await press('Turn on: Compaction');
    await confirm('Turn on');
    await page.getByText('No lever is left').waitFor();
    expect([(await served(long)).values.compaction, (await served(other)).values.compaction]).toEqual([
      '200k',
      undefined,
    ]);
    expect(JSON.parse(await planOf('--json')).repositories).toMatchObject([{ repo: other, levers: ['compaction'] }]);
  });

  it('approves a skill into the served policy, pins it, and forgets it by keyboard', async () => {
    expect((await served()).skills).toEqual([]);
    await visit(page, pages.approvals);
    await press(/^Approve.*npm ci/);
    await page.getByText('Nothing waits').waitFor();
    const { skills } = await served();
    expect(skills).toEqual([{ id: expect.any(String), text: expect.stringContaining('`npm ci`') }]);

    await visit(page, pages.skill);
    await press(/^Pin/);
    await confirm('Pin');
    await page.getByText('pinned', { exact: true }).waitFor();

    await page.getByRole('button', { name: /^Forget/ }).press('Enter');
    await page.getByRole('dialog').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect((await served()).skills).toEqual(skills);

    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await told('The skill is forgotten');
    expect(await served()).toMatchObject({ skills: [], forgottenSkills: [skills[0]!.id] });
  });

  it('approves only the skill that a double click began on, and takes the approval back', async () => {
    const repos = ['example.com/acme/first', 'example.com/acme/second'];
    for (const each of repos) await teach(service.api, each, lessons());
    const counts = () => Promise.all(repos.map(async (each) => (await served(each)).skills.length));
    await visit(page, pages.approvals);
    const approve = page.getByRole('button', { name: /^Approve/ });
    const button = (await approve.first().boundingBox())!;
    await page.mouse.click(button.x + 5, button.y + 5);
    await approve.nth(1).waitFor({ state: 'detached' });
    expect(await approve.boundingBox()).toEqual(button);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await approve.getAttribute('aria-disabled')).toBe('false');

    await visit(page, (await pagesOf(service.api, repos[0]!)).skills);
    expect(await counts()).toEqual([1, 0]);
    await press(/^Revoke approval/);
    await told('taken back');
    expect(await counts()).toEqual([0, 0]);
  });

  it('approves a shared skill for a repository that has never seen the failure', async () => {
    const events = [request(), shell('go vet', 'go: bad locale'), shell('LANG=C go vet')];
    const task = { environment: 'linux-ci' };
    for (const name of ['red', 'green', 'blue'])
      await teach(service.api, `example.com/acme/${name}`, [taskPart({ task, events })]);
    const query = { repo: 'example.com/acme/new', agent: 'codex', mode: 'headless' as const, ...task };
    await visit(page, pages.approvals);
    expect(await textOf(page)).toContain(
      'Confirmed in example.com/acme/blue, example.com/acme/green, example.com/acme/red',
    );
    expect(await accessibilityFaults(page)).toEqual([]);
    await press(/^Approve.*LANG=C/);
    await page.getByRole('button', { name: /^Revoke approval.*LANG=C/ }).waitFor();
    expect((await service.api.call(getPolicy, { query })).skills).toMatchObject([
      { text: expect.stringContaining('LANG=C') },
    ]);
  });

  it('restores a tool, then rolls the policy back and unfreezes it', async () => {
    const before = await served();
    expect(before.maskedTools).toEqual(['Workflow']);
    await visit(page, pages.tools);
    await press('Restore: Workflow');
    await told('Workflow is offered again');
    expect((await served()).maskedTools).toEqual([]);

    await visit(page, pages.policy);
    expect(await textOf(page)).toContain('Unmasked Workflow');
    await press(`Roll back: ${before.version}`);
    await confirm('Roll back');
    await told('rolled back');
    expect((await served()).maskedTools).toEqual(['Workflow']);
    await visit(page, pages.tools);
    await press('Restore: Workflow');
    await told('Workflow is offered again');
    expect((await served()).maskedTools).toEqual([]);
    await visit(page, pages.skill.replace(/\/skills\/\w+/, '/skills'));
    expect(await textOf(page)).toContain('A frozen policy gains no skill');
    await visit(page, pages.policy);
    await press('Unfreeze');
    await told('served again');
    expect((await served()).maskedTools).toEqual([]);
  });

  it("shows a trial's saving from its trigger and on the whole bill, and the days to its decision", async () => {
    const tried = 'example.com/acme/tried';
    const { id } = await service.api.call(startTrial, { body: { lever: 'subagent-model', repos: tried } });
    const parts = Array.from({ length: 80 }, (_, index) => {
      const trial = { id, lever: 'subagent-model', value: 'all', arm: index % 2 ? 'on' : 'off', probability: 0.5 };
      const events = [costing(2), { ...costing(index % 2 ? 1 : 2), subagent: 'explorer' }];
      return part(events, { ...inArm(true, { trials: [trial] }), startedAt: Date.now(), success: index % 10 > 1 });
    });
    await send(service.api, tried, parts);
    await visit(page, pages.trials);
    expect(await textOf(page, 'body')).toMatch(
      /50\.0%.*From the trigger on.*whole bill.*25\.0%.*about \d+ more days/is,
    );
    await service.api.call(stopTrial, { params: { id } });
  });

  it('starts and stops a trial in one repository', async () => {
    await visit(page, pages['repository trials']);
    await press('Start trial: effort');
    await page.getByLabel('Value').selectOption('low');
    await confirm('Start trial');
    await told('has started');
    expect((await served()).trials).toMatchObject([{ lever: 'effort', value: 'low' }]);
    expect((await served('example.com/acme/other')).trials).toEqual([]);
    await press('Stop: effort');
    await confirm('Stop');
    await told('has ended');
    expect((await served()).trials).toEqual([]);
  });

  it('throws the kill switch, and is told what is wrong with a setting', async () => {
    const setAll = (value: string | null) =>
      service.api.call(changeSetting, { body: { name: 'levers.all', value, repos: repo } });
    await setAll('observe');
    await visit(page, `${pages['repository settings']}&section=ledger`);
    await press('Turn everything off');
    await confirm('Turn everything off');
    await page.getByText('The kill switch is on').waitFor();
    expect(new Set(Object.values((await served()).levers))).toEqual(new Set(['off']));
    expect((await served('example.com/acme/other')).levers.skills).toBe('on');
    await press('Resume');
    await told('lifted');
    expect((await served()).levers.skills).toBe('observe');
    await setAll(null);

    await press('Change: ledger.controlShare');
    await page.getByLabel('Value').fill('7');
    await confirm('Change');
    await page.getByRole('dialog').getByRole('alert').getByText('0.5').waitFor();
    await page.getByLabel('Value').fill('0.25');
    await confirm('Change');
    await told('is saved');
    expect(await served()).toMatchObject({ controlShare: 0.25, levers: { skills: 'on' } });
  });

  it('sees a partly priced row marked and a future task set apart, and voids that task', async () => {
    const wrong = 'example.com/acme/wrong';
    const future = taskPart({ task: { startedAt: Date.parse('2099-01-01') }, events: [request()] });
    const events = [request(), { ...request(), model: 'in-house-7b' }];
    await teach(service.api, wrong, [taskPart({ task: { startedAt: 0 }, events }), future]);
    const all = await pagesOf(service.api, wrong);
    await visit(page, all['repository savings']);
    expect(await textOf(page)).toMatch(/Partly priced.*Not drawn: 1 task/);
    await visit(page, all.repositories);
    expect(await textOf(page, 'tr:has-text("acme/wrong")')).toContain('(partly priced)');

    await visit(page, all.task);
    await press('Void');
    await confirm('Void');
    await told('The task is void.');
    expect((await service.api.call(getSavings, { query: { repos: wrong } })).tasks).toBe(1);
  });

  it('sees markup from a trace as text, and an unknown price as unknown', async () => {
    const markup = '<img src=x onerror=alert(1)><b id=injected>';
    const odd = `example.com/../${markup}&a=%zz#`;
    const more = [
      shell(`./run '${markup}'`, `Error: ${markup}`),
      { type: 'intervention', action: 'redirect', applied: true, reason: `\`${markup}\` ${markup}` },
    ];
    const parts = lessons(`${markup}: eslint: not found`, markup, more, {
      agent: markup,
      environment: '__proto__',
      startedAt: 0,
    });
    for (const event of parts.flatMap(({ events }) => events)) if (event.type === 'request') event.model = markup;
    await teach(service.api, odd, parts);

    const all = await pagesOf(service.api, odd);
    for (const name of ['overview', 'policy', 'skill', 'tools', 'loops', 'task', 'repository savings'] as const) {
      await visit(page, all[name]);
      expect(await textOf(page, 'main .stack >> nth=0')).toContain(markup);
      expect(await page.locator('main img, #injected').count()).toBe(0);
    }
    expect(await textOf(page, '[aria-label=Spend]')).toMatch(/^Spend Unknown/);
    expect(await textOf(page)).not.toContain('$0');

    await visit(page, all.repositories);
    await page.getByRole('link', { name: markup }).click();
    await page.getByRole('heading', { name: odd, exact: true }).waitFor();
  });

  it('is told of an unknown task or page, and of a server that is away', async () => {
    await visit(page, `/tasks/${'0'.repeat(24)}`);
    expect(await textOf(page, '[role=alert]')).toContain('No finished task');
    await visit(page, '/nowhere');
    expect(await textOf(page)).toContain('No such page');
    await service.pause();
    await page.getByRole('link', { name: 'Trials' }).click();
    await page.getByRole('alert').getByText('No Economizer server answers').waitFor();
  });
});
