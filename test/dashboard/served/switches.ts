import { getConfig, pause, resume } from '@economizer/contracts/api/admin';
import { listBudgets } from '@economizer/contracts/api/loops';
import { listTrials, startTrial, stopTrial } from '@economizer/contracts/api/trials';
import { teach } from '../../harness/batches';
import { until } from '../../harness/until';
import { send } from '../../ledger/send';
import { costing, inTrial, part } from '../../ledger/tasks';
import { lacksJest, lessons, type Stage, wordsOf } from './stage';

export function switchTests(stage: Stage) {
  it('say that a wider `off` outweighs a change', async () => {
    const [{ admin }, repo] = [stage, 'example.com/legacy/app'];
    await teach(admin.api, repo, lessons(lacksJest));
    await stage.set('example.com/legacy/*', 'levers.tools', 'off');
    await admin.open('/settings', repo);
    await admin.press('Change: levers.tools');
    await admin.page.getByRole('dialog').getByLabel('Value').selectOption('on');
    await admin.confirm('Change');

    const reason = '`levers.tools` is `off` for example.com/legacy/*.';
    await admin.told('It reaches no agent now.');
    expect(await wordsOf(admin.page, '[role=status]')).toContain(reason);
    expect(await wordsOf(admin.page, '[aria-label="Changed settings"]')).toContain(
      `on It reaches no agent now. ${reason}`,
    );
    expect((await stage.served(repo)).maskedTools).toEqual([]);
    const [page, set, listed] = await Promise.all([
      admin.open('/tools', repo),
      admin.cli('config', 'set', 'levers.tools', 'on', '--repo', repo),
      admin.cli('tools', '--repo', repo),
    ]);
    for (const said of [page, set, listed]) expect(said).toContain(reason);
    for (const said of [page, listed]) expect(said).toContain('Workflow would mask');
  });

  it('show a setting for one mode or one pattern where it bears', async () => {
    const [{ admin }, repo] = [stage, 'example.com/modes/app'];
    await teach(admin.api, repo, lessons(lacksJest));
    await stage.set(repo, 'levers.skills', 'off', 'interactive');
    expect((await stage.served(repo, { mode: 'interactive' })).skills).toEqual([]);

    const reason = `\`levers.skills\` is \`off\` for ${repo}, in interactive mode.`;
    const [page, config] = await Promise.all([admin.open('/skills', repo), admin.cli('config', '--repo', repo)]);
    expect(page).toContain(`active, partly served ${reason}`);
    expect(config).toContain(`levers.skills = on: It does not hold for every agent. ${reason}`);
    await stage.set(repo, 'levers.all', 'observe', 'headless');
    const settings = await admin.open('/settings');
    expect(settings).toMatch(
      /levers\.skills = on [^=]*It does not hold for every agent\.[^=]*modes\/app, in interactive/,
    );
    expect(await admin.open('/loops', repo)).toContain(
      `only observes, so nothing here reaches agents. \`levers.all\` is \`observe\` for ${repo}, in headless mode.`,
    );
  });

  it('say what the paper preset holds back', async () => {
    const [{ admin }, repo] = [stage, 'example.com/paper/app'];
    await stage.set(repo, 'preset', 'paper');
    await teach(admin.api, repo, lessons(lacksJest, 4));
    const reason = '`levers.trials` is `off` in the preset `paper`.';
    expect(await admin.cli('trial', 'start', 'effort', '--repo', repo)).toContain(`It reaches no agent now. ${reason}`);
    expect(await stage.served(repo)).toMatchObject({ trials: [], maskedTools: [], guard: null });

    const [page, listed] = await Promise.all([admin.open('/trials', repo), admin.cli('trial', 'list', '--repo', repo)]);
    expect(page).toContain('Trial of effort not served');
    for (const said of [page, listed]) expect(said).toContain(reason);
    expect((await admin.api.call(listTrials, { query: { repo } })).trials).toMatchObject([{ served: null }]);
    expect(await admin.open('/tools', repo)).toContain('The next conversation is a re-audit');
    expect((await admin.api.call(listBudgets, { query: { repo } })).scopes[0].notice).toContain(
      'until there is a budget',
    );
    await admin.api.call(stopTrial, { params: { id: 'effort' } });
  });

  it('say that a pattern matches nothing', async () => {
    const [{ admin }, repos] = [stage, 'example.com/nobdy/*'];
    const reason = `No repository that has sent a task matches ${repos}.`;
    await admin.open('/trials');
    await admin.press('Start trial: concise');
    await admin.page.getByLabel('Repositories').fill(repos);
    await admin.confirm('Start trial');
    await admin.told(reason);
    expect(await wordsOf(admin.page)).toMatch(/Trial of concise not served .*No repository that has sent a task/);

    expect((await stage.set(repos, 'levers.cache', 'off')).notice).toContain(reason);
    expect((await admin.api.call(getConfig, { query: {} })).notices).toContainEqual({
      name: 'levers.cache',
      repos,
      notice: `It reaches no agent now. ${reason}`,
    });
    expect((await admin.api.call(pause, { body: { repos } })).notice).toBe(reason);
    await admin.api.call(resume, { body: { repos } });
  });

  it('say that a trial has no learned value to serve yet', async () => {
    const [{ admin }, repo] = [stage, 'example.com/listings/app'];
    await teach(admin.api, repo, lessons([], 1));
    const { notice } = await admin.api.call(startTrial, { body: { lever: 'listings', repos: repo } });
    expect((await stage.served(repo)).trials).toEqual([]);
    expect(notice).toContain('It reaches no agent now. No value has been learned yet');
  });

  it('name the gentler value after a step-down', async () => {
    const [{ admin }, repo] = [stage, 'example.com/views/harmed'];
    const { id } = await admin.api.call(startTrial, { body: { lever: 'source-views', repos: 'example.com/views/*' } });
    const failingIn = (arm: boolean) =>
      Array.from({ length: 160 }, (_, index) => {
        const on = index % 2 === 0;
        return part([costing(1)], { ...inTrial(id, on), success: on !== arm || index % 10 > 7 });
      });
    // The other repository gains as much, so the trial as a whole goes on.
    await send(admin.api, 'example.com/views/helped', failingIn(false));
    await send(admin.api, repo, failingIn(true));
    await until('the step down', async () => (await stage.served(repo)).trials[0]?.value === 'comments');

    const [page, listed] = await Promise.all([admin.open('/trials', repo), admin.cli('trial', 'list', '--repo', repo)]);
    expect(page).toMatch(/Trial of source-views running “comments”, in /);
    expect(listed).toMatch(/running value comments /);
    for (const said of [page, listed])
      expect(said).toContain('“docs” did harm here, so this repository has stepped down to “comments”.');
  });

  it('release on the page a tool that the CLI restored', async () => {
    const [{ admin }, repo] = [stage, 'example.com/tools/app'];
    await teach(admin.api, repo, lessons([]));
    await admin.cli('tools', 'restore', 'workflow', '--repo', repo);
    expect((await stage.served(repo)).maskedTools).toEqual([]);
    await admin.open('/tools', repo);
    await admin.press('Release: Workflow');
    await admin.told('again, for every agent');
    expect((await stage.served(repo)).maskedTools).toEqual(['Workflow']);
  });
}
