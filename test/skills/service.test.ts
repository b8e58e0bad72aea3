import { ApiClient } from '@economizer/network/api-client';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy, rebuild } from '@economizer/contracts/api/policy';
import { decideSkill, explainSkill, listSkills, skillQueue } from '@economizer/contracts/api/skills';
import { issueToken } from '@economizer/contracts/api/admin';
import type { CallEvent } from '@economizer/contracts/trace';
import { modelFact } from '../faults/load';
import { economizer, economizerJson } from '../harness/cli';
import { type ScriptedModel, startModel } from '../harness/model/server';
import { startService } from '../harness/service';
import { until } from '../harness/until';
import { fails, ok, part, runner, type Who } from './tasks';

const { text, stumbles, knows } = runner;

describe('skills in a running service', () => {
  let model: ScriptedModel;
  let service: Awaited<ReturnType<typeof startService>>;
  let ann: ApiClient;
  let bo: ApiClient;

  async function clientOf(actor: string, roles: ('adapter' | 'viewer')[], repos = ['*']) {
    return new ApiClient(service.url, (await service.api.call(issueToken, { body: { actor, roles, repos } })).token);
  }

  async function send(client: ApiClient, repo: string, calls: CallEvent[], times: number, who: Who = {}) {
    const parts = Array.from({ length: times }, () => part(calls, who));
    const { head } = await client.call(sendEvents, { body: { v: 1, repo, parts } });
    await learned(repo, head);
  }

  const learned = (repo: string, seq: number) =>
    until(
      'the learners',
      async () => (await service.api.call(learningProgress, { query: { repo, until: seq } })).learned >= seq,
    );
  const policyOf = (repo: string) =>
    service.api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } });
  const served = async (repo: string) => (await policyOf(repo)).skills.map((each) => each.text);
  const skills = (...args: string[]) => economizer(['skills', ...args], { env: service.env });

  beforeAll(async () => {
    model = await startModel(() => ({ text: JSON.stringify({ facts: [modelFact] }) }));
    service = await startService('embedded', {
      env: { ECONOMIZER_MODEL: 'scripted', ECONOMIZER_MODEL_URL: `${model.url}/v1` },
    });
    [ann, bo] = await Promise.all([clientOf('ann', ['adapter', 'viewer']), clientOf('bo', ['adapter', 'viewer'])]);
  });

  afterAll(async () => {
    await service.stop();
    await model.stop();
  });

  it('mines npm, Go, Cargo, Gradle and make from events, and nothing from a test that fails', async () => {
    const repo = 'example.com/acme/polyglot';
    const calls = [
      fails('npm test', 'npm error code ENOENT'),
      ok('npm --prefix web test'),
      fails('go vet ./...', 'embed.go:5:12: pattern dist: no matching files found'),
      ok('mkdir -p dist && go vet ./...'),
      fails('cargo build', 'error: `DATABASE_URL` must be set'),
      ok('SQLX_OFFLINE=true cargo build'),
      fails('gradle :app:test', 'bash: gradle: command not found'),
      ok('./gradlew :app:test'),
      fails('make -j8 test', "make: *** No rule to make target 'test'.  Stop."),
      ok('make -j8 check'),
      fails('go test ./...', '--- FAIL: TestSum (0.00s)'),
      ok('go test -short ./...'),
    ];
    await send(service.api, repo, calls, 3);
    expect((await served(repo)).sort()).toEqual([
      '`cargo build` fails here unless it is run with `SQLX_OFFLINE=true` set.',
      '`dist` does not exist until it is made; run `mkdir -p dist` before a command that needs it.',
      '`gradle` is not available here; run tests with `./gradlew :app:test` instead.',
      '`make test` is not available here; run tests with `make check` instead.',
      '`npm test` fails in the top folder; run it in `web`.',
    ]);
  });

  it("serves what one trusted actor's first three runs show", async () => {
    const repo = 'example.com/acme/new';
    await send(service.api, repo, stumbles, 3);
    expect(await served(repo)).toEqual([text]);
  });

  it("takes one actor's fact through the queue, approval, a rebuild and forgetting", async () => {
    const repo = 'example.com/acme/shop';
    await send(ann, repo, stumbles, 4);
    expect(await served(repo)).toEqual([]);
    const queue = await economizerJson(['skills', 'queue'], { env: service.env });
    expect(queue).toMatchObject({ total: 1, skills: [{ repo, text, holds: ['one-actor'] }] });
    const { id } = queue.skills[0];
    expect((await skills('queue')).stdout).toContain("It rests on one actor's traces");
    const outsider = await clientOf('cy', ['viewer'], ['example.com/other/*']);
    expect(await outsider.call(skillQueue, { query: {} })).toEqual({ total: 0, skills: [] });
    await expect(ann.call(decideSkill, { params: { id }, body: { repo, decision: 'approve' } })).rejects.toMatchObject({
      status: 403,
    });

    expect((await skills('approve', id.slice(0, 4).toUpperCase(), '--repo', repo)).stdout).toContain(`${id}  active`);
    expect(await served(repo)).toEqual([text]);
    expect((await skills('--repo', repo)).stdout).toMatch(new RegExp(`${id} +active +4 +0 +100.0% +- +\`jest\``));

    expect((await skills('revoke', id, '--repo', repo)).stdout).toContain(`${id}  waiting`);
    expect(await served(repo)).toEqual([]);
    expect((await skills('revoke', id, '--repo', repo)).stderr).toContain('no approval');
    await skills('approve', id, '--repo', repo);

    const before = await policyOf(repo);
    await learned(repo, (await service.api.call(rebuild, { body: { repo } })).repos[0]!.head);
    expect(await policyOf(repo)).toEqual(before);

    expect((await skills('forget', id, '--repo', repo)).code).toBe(0);
    await send(service.api, repo, stumbles, 5);
    expect(await policyOf(repo)).toMatchObject({ skills: [], forgottenSkills: expect.arrayContaining([id]) });
    expect(await skills('pin', id, '--repo', repo)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('for good'),
    });
  });

  it('explains a skill, and shows other actors and their tasks to admins alone', async () => {
    const repo = 'example.com/acme/docs';
    await send(ann, repo, stumbles, 2, { environment: 'linux' });
    await send(bo, repo, stumbles, 1, { environment: 'linux' });
    const { id } = (await ann.call(listSkills, { query: { repo, status: 'active' } })).skills[0]!;
    await send(bo, repo, knows, 2, { given: [id, 'no-such-skill'] });
    await send(ann, repo, knows, 1, { given: [id] });

    const forAdmin = await service.api.call(explainSkill, { params: { id }, query: { repo } });
    expect(forAdmin.evidence.map(({ actor }) => actor)).toEqual(['bo', 'ann', 'ann']);
    expect(forAdmin.received).toMatchObject({
      actors: 2,
      tasks: 3,
      recipients: [
        { actor: 'ann', tasks: 1 },
        { actor: 'bo', tasks: 2 },
      ],
    });
    expect(forAdmin.environments).toContainEqual(
      expect.objectContaining({ environment: 'linux', served: true, confirmations: 3 }),
    );
    expect((await skills('explain', id, '--repo', repo)).stdout).toContain(
      'jest src → bash: line 1: jest: command not found',
    );

    const forAnn = await ann.call(explainSkill, { params: { id }, query: { repo } });
    expect(forAnn.evidence[0]).toEqual({
      at: expect.any(Number),
      verdict: 'confirmed',
      agent: 'claude-code',
      environment: 'linux',
    });
    expect(forAnn.received).toMatchObject({ actors: 2, tasks: 3, recipients: [{ actor: 'ann' }] });
    expect(JSON.stringify(forAnn)).not.toContain('"bo"');
  });

  it('names the fix for an unknown skill or status', async () => {
    const repo = ['--repo', 'example.com/acme/none'];
    expect(await skills('explain', 'abcd', ...repo)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('lists them'),
    });
    expect(await skills('--status', 'live', ...repo)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('must be one of active, waiting'),
    });
  });

  it('serves a fact that a model proposed, and asks nothing again for a rebuild', async () => {
    const repo = 'example.com/acme/web';
    const questions = () => model.requests.filter(({ body }) => JSON.stringify(body).includes('make services')).length;
    await send(service.api, repo, [fails('make e2e', 'error: connection refused'), ok('make services')], 5);
    await until("the model's fact", async () => (await served(repo)).includes(modelFact.text));

    await learned(repo, (await service.api.call(rebuild, { body: { repo } })).repos[0]!.head);
    expect([await served(repo), questions()]).toEqual([[modelFact.text], 1]);
  });
});
