import { pause, resume } from '@economizer/contracts/api/admin';
import { listInterventions } from '@economizer/contracts/api/loops';
import { listTasks } from '@economizer/contracts/api/tasks';
import { startTrial, stopTrial } from '@economizer/contracts/api/trials';
import { request, taskPart, teach } from '../../harness/batches';
import { lessons, type Stage } from './stage';

export function accessTests(stage: Stage) {
  const [own, other] = ['example.com/team/checkout', 'example.com/team/other'];
  let owner: Stage['admin'];
  beforeAll(async () => {
    owner = await stage.userWith({ roles: ['admin'], repos: [own] });
    for (const repo of [own, other]) await teach(stage.admin.api, repo, lessons([], 1));
  });

  it("let one repository's admin start and stop its trial, beside another repository's", async () => {
    const theirs = await stage.admin.api.call(startTrial, { body: { lever: 'effort', repos: other } });
    await owner.open('/trials');
    await owner.press('Start trial: effort');
    await owner.confirm('Start trial');
    await owner.told('has started');
    expect((await stage.served(own)).trials).toMatchObject([{ lever: 'effort' }]);
    await expect(stage.admin.api.call(stopTrial, { params: { id: 'effort' } })).rejects.toThrow('several trials');
    await expect(owner.api.call(stopTrial, { params: { id: theirs.id } })).rejects.toMatchObject({ status: 404 });

    await owner.press('Stop: effort');
    await owner.confirm('Stop');
    await owner.told('has ended');
    expect([(await stage.served(own)).trials, (await stage.served(other)).trials]).toMatchObject([
      [],
      [{ id: theirs.id }],
    ]);
  });

  it('offer that admin only the buttons that work', async () => {
    const [{ admin }, repos] = [stage, 'example.com/team/*'];
    const { id } = await admin.api.call(startTrial, { body: { lever: 'model', repos } });
    await expect(owner.api.call(stopTrial, { params: { id } })).rejects.toMatchObject({ status: 403 });
    expect(await owner.open('/trials')).toContain('Trial of model');
    expect(await owner.buttons(/: model$/).count()).toBe(0);

    await stage.set(repos, 'tools.halfLife', 40);
    await stage.set(own, 'loops.margin', 2);
    await admin.api.call(pause, { body: { repos } });
    await owner.open('/settings');
    const offered = owner.buttons(/^(Change|Remove|Resume|Turn)/);
    expect(await offered.evaluateAll((all) => all.map((each) => each.ariaLabel))).toEqual(['Remove: loops.margin']);
    await admin.api.call(resume, { body: { repos } });

    await owner.open(`/tasks/${(await owner.api.call(listTasks, { query: { repo: own } })).tasks[0].id}`);
    await owner.press('Void');
    await owner.confirm('Void');
    await owner.told('The task is void.');
  });

  it('tell a repository outside the token, and a mistyped one, from one without tasks', async () => {
    const typo = 'example.com/team/chekout';
    const [outside, mistyped, ...printed] = await Promise.all([
      owner.open('', other),
      stage.admin.open('', typo),
      owner.cli('savings', '--repo', other),
      stage.admin.cli('savings', '--repo', typo),
    ]);
    expect(outside).toContain(`You have no access to this repository Your sign-in covers ${own}.`);
    expect(mistyped).toContain(`Nothing was ever recorded for this repository. Did you mean ${own}?`);
    expect(outside + mistyped).not.toContain('No tasks');
    expect(printed[0]).toContain(`This token does not cover ${other}.`);
    expect(printed[1]).toContain(`Nothing was ever recorded for ${typo}. Did you mean ${own}?`);
  });

  it("give a viewer the reason for an intervention, without the trace's text", async () => {
    const reason = '5 of the last 24 calls failed with "KeyError: planted". The judge: It keeps hitting planted.';
    const events = [request(), { type: 'intervention', action: 'redirect', applied: true, reason }];
    await teach(stage.admin.api, other, [taskPart({ events })]);
    const viewer = await stage.userWith({ roles: ['viewer'] });
    expect(await viewer.open('/loops', other)).toContain(
      '5 of the last 24 calls failed in the same way. The judge found the run stuck.',
    );
    expect(JSON.stringify(await viewer.api.call(listInterventions, { query: { repo: other } }))).not.toContain(
      'planted',
    );
  });
}
