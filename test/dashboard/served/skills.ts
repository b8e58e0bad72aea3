import { explainPolicy } from '@economizer/contracts/api/policy';
import { decideSkill, explainSkill, listSharedSkills, listSkills } from '@economizer/contracts/api/skills';
import { request, shell, taskPart, teach } from '../../harness/batches';
import { headless, jestSkill, lacksJest, lessons, needsInstall, type Stage, wordsOf } from './stage';

export function skillTests(stage: Stage) {
  const skillsOf = async (repo: string) => (await stage.admin.api.call(listSkills, { query: { repo } })).skills;

  it('say that the token cap leaves a skill out', async () => {
    const [{ admin }, repo] = [stage, 'example.com/skills/capped'];
    await teach(admin.api, repo, lessons(lacksJest));
    await stage.set(repo, 'skills.tokenCap', 5);
    expect((await stage.served(repo)).skills).toEqual([]);

    const reason = 'Skills that are worth more fill `skills.tokenCap`, which is 5 tokens.';
    const [skill] = await skillsOf(repo);
    expect(skill).toMatchObject({ text: jestSkill, delivery: { served: 'not', reasons: [reason] } });
    const [page, listed] = await Promise.all([admin.open('/skills', repo), admin.cli('skills', '--repo', repo)]);
    expect(page).toContain(`${jestSkill} not served ${reason}`);
    expect(listed).toMatch(`${skill.id} not served`);
    expect(listed).toContain(reason);
    expect(await admin.open('/policy', repo)).toContain(`Skills that are not served ${jestSkill} ${reason}`);
    expect(await admin.api.call(explainSkill, { params: { id: skill.id }, query: { repo } })).toMatchObject({
      servedWithoutEnvironment: false,
      servedElsewhere: false,
      environments: [{ served: false }],
    });
  });

  it('say that only one of two pinned twins is served', async () => {
    const [{ admin }, repo] = [stage, 'example.com/skills/twins'];
    await teach(admin.api, repo, lessons(lacksJest));
    const [first, twin] = await skillsOf(repo);
    await admin.api.call(decideSkill, { params: { id: first.id }, body: { repo, decision: 'pin' } });
    await admin.open(`/skills/${twin.id}`, repo);
    await admin.press(/^Pin/);
    await admin.confirm('Pin');
    await admin.told('The skill is pinned');

    const { skills } = await stage.served(repo);
    expect(skills).toHaveLength(1);
    const left = [first, twin].find(({ id }) => id !== skills[0].id)!;
    expect(await admin.open('/skills', repo)).toContain(
      `${left.text} not served pinned Another skill about the same failure is served in its place: ${skills[0].text}`,
    );
  });

  it('say that a shared skill does not reach a repository whose lever is off', async () => {
    const { admin } = stage;
    const events = [request(), shell('rg x', 'bash: rg: command not found'), shell('grep -r x .')];
    for (const name of ['red', 'green', 'blue'])
      await teach(admin.api, `example.com/shared/${name}`, [taskPart({ task: { environment: 'slim' }, events })]);
    await stage.set('example.com/shared/red', 'levers.skills', 'off');
    const reason = '`levers.skills` is `off` for example.com/shared/red.';
    expect(await admin.open('/approvals')).toContain(`active, partly served ${reason}`);
    expect((await admin.api.call(listSharedSkills, { query: {} })).skills).toContainEqual(
      expect.objectContaining({ delivery: { served: 'partly', reasons: [reason] } }),
    );
  });

  it("do not bring up a forgotten skill's twin, now or later", async () => {
    const [{ admin }, repo] = [stage, 'example.com/skills/forged'];
    const [one, other] = await Promise.all([stage.clientWith({}), stage.clientWith({})]);
    await teach(one, repo, lessons(lacksJest, 4));
    await admin.open('/approvals');
    await admin.press(/^Forget.*bin\/check/);
    await admin.confirm('Forget');
    await admin.told('The skill is forgotten');
    expect(await wordsOf(admin.page)).not.toContain('jest');

    await teach(other, repo, lessons(lacksJest, 4));
    expect((await stage.served(repo)).skills).toEqual([]);
    expect((await skillsOf(repo)).map(({ status }) => status)).toEqual(['forgotten', 'forgotten']);
  });

  it("tell an adapter's token that a skill waits, and not its unapproved text", async () => {
    const repo = 'example.com/skills/waiting';
    await teach(stage.admin.api, repo, lessons(needsInstall));
    const { withheldSkills } = await (await stage.clientWith({})).call(explainPolicy, { query: { repo, ...headless } });
    expect(withheldSkills).toEqual([
      { id: expect.any(String), cause: 'approval', reason: 'It waits for approval. It installs something.' },
    ]);
  });
}
