import { getPolicy, policyHistory, rollBackPolicy } from '@economizer/contracts/api/policy';
import { decideSkill, listSkills } from '@economizer/contracts/api/skills';
import { restoreTool } from '@economizer/contracts/api/tools';
import { teach } from '../../harness/batches';
import { accessibilityFaults } from '../checks';
import { headless, lessons, needsInstall, type Stage, tidied, wordsOf } from './stage';

const skill = '`npm run lint` fails here until `npm ci` has been run.';

export function historyTests(stage: Stage) {
  const repo = 'example.com/history/app';
  const query = { repo, ...headless };
  const history = async () => (await stage.admin.api.call(policyHistory, { query })).versions;
  const versions: string[] = [];
  const fetched = async () => versions.push((await stage.served(repo)).version);

  it('list no version that was only looked at', async () => {
    const { admin } = stage;
    await teach(admin.api, repo, lessons(needsInstall));
    const viewer = await stage.clientWith({ roles: ['viewer'] });
    const [page] = await Promise.all([
      admin.open('/policy', repo),
      admin.cli('policy', '--repo', repo),
      viewer.call(getPolicy, { query }),
    ]);
    expect(page).toContain('A version is listed once an adapter has fetched it.');
    expect(await history()).toEqual([]);
    await fetched();
    expect(await history()).toHaveLength(1);
  });

  it('list each change in order, with its skill or tool and its cause', async () => {
    const { admin } = stage;
    const [{ id }] = (await admin.api.call(listSkills, { query: { repo } })).skills;
    await admin.api.call(decideSkill, { params: { id }, body: { repo, decision: 'approve' } });
    await fetched();
    await admin.api.call(restoreTool, { body: { repo, tool: 'Workflow' } });
    await fetched();
    await stage.set(repo, 'tools.halfLife', 60);
    await stage.set(repo, 'skills.tokenCap', 5);
    await fetched();
    await stage.set(repo, 'skills.tokenCap', null);
    await fetched();
    expect(versions[4]).toBe(versions[2]);

    const expected = [
      [`Skill added: ${skill}`, `\`skills.tokenCap\` was unset for ${repo}.`],
      [`Skill removed: ${skill}`, `\`skills.tokenCap\` was set to \`5\` for ${repo}.`],
      ['Unmasked Workflow', 'For claude-code, headless: unmasked Workflow (restored by a person).'],
      [`Skill added: ${skill}`, `Approved by an admin: ${skill}`],
    ];
    const served = await history();
    expect(served.map(({ policy }) => policy.version)).toEqual(versions.toReversed());
    expect(served.slice(0, 4).map(({ changes, causes }) => [...changes, ...causes])).toEqual(expected);
    const [, listed] = await Promise.all([admin.open('/policy', repo), admin.cli('policy', 'history', '--repo', repo)]);
    const rows = await admin.page.getByRole('group', { name: 'Versions served' }).locator('tbody tr').allInnerTexts();
    expected.forEach(([change, cause], index) => {
      expect(tidied(rows[index])).toContain(`${change} Why: ${cause}`);
      expect(listed).toContain(`${change} Why: ${cause}`);
    });
    expect(rows.map((row) => row.includes('current'))).toEqual([true, false, false, false, false]);
  });

  it('preview a rollback, which by default restores the version before', async () => {
    const { admin } = stage;
    const previewed = await admin.cli('policy', 'rollback', '--dry-run', '--repo', repo);
    expect(previewed).toContain(`A rollback to ${versions[3].slice(0, 12)}`);
    expect(previewed).toContain(`Skill removed: ${skill}`);

    await admin.press(`Roll back: ${versions[1]}`);
    await admin.page.getByRole('dialog').getByText('What changes').waitFor();
    expect(await wordsOf(admin.page, 'dialog')).toContain('What changes Masked Workflow What this');
    expect(await accessibilityFaults(admin.page)).toEqual([]);
    expect((await stage.served(repo)).version).toBe(versions[4]);
    await admin.confirm('Roll back');
    await admin.told('rolled back');
    expect(await wordsOf(admin.page, '[aria-label="Why it changed"]')).toMatch(
      /an admin rolled it back to \w{8}\..*tokenCap` was unset.*tokenCap` was set.*restored by a person.*Approved by an admin/,
    );

    // A second rollback goes further back, and not to what the first one replaced.
    expect((await stage.served(repo)).version).toBe(versions[1]);
    expect((await admin.api.call(rollBackPolicy, { body: query })).version).toBe(versions[0]);
  });
}
