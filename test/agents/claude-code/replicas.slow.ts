import { issueToken, pause, resume, revokeToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { getPolicy } from '@economizer/contracts/api/policy';
import { decideSkill } from '@economizer/contracts/api/skills';
import { restoreTool } from '@economizer/contracts/api/tools';
import type { Policy } from '@economizer/contracts/policy';
import { stateCollection } from '@economizer/runtime/projections/storage';
import { openPlatform } from '@economizer/platform/open';
import { Config } from '@economizer/platform/service/config';
import { Streams } from '@economizer/platform/streams/streams';
import { learners } from '@economizer/policy/learners';
import { learned } from '../../harness/batches';
import { describeWith } from '../../harness/needs';
import { clusterPrograms } from '../../../scripts/cluster/servers';
import { until } from '../../harness/until';
import { timesIn } from '../suite/behaviours';
import { useStage } from '../suite/stage';
import { claude } from './driver';

describeWith(clusterPrograms, 'controls in a cluster with two replicas of each service', () => {
  const stage = useStage(claude, 'cluster', () => ({}), 2);
  const apis = (token = stage.service.token) =>
    stage.service.cluster!.of('api').map(({ url }) => new ApiClient(url, token));
  const lookUp = (api: ApiClient, repo: string) =>
    api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } });
  const untilBoth = (repo: string, what: string, holds: (policy: Policy) => boolean) =>
    Promise.all(apis().map((api) => until(what, () => lookUp(api, repo).then((policy) => holds(policy) && policy))));

  it("a pause made on one replica reaches both, and real Claude Code's running conversation on the other", async () => {
    const world = await stage.world();
    const [skill] = (await stage.teach(world)).skills;
    const [, other] = apis();
    const pauseAndWait = async () => {
      await other.call(pause, { body: { repos: world.repo } });
      await untilBoth(world.repo, 'it is paused', ({ levers }) =>
        Object.values(levers).every((mode) => mode === 'off'),
      );
      const { exchanges } = world.line;
      await until('the adapter has heard', () => exchanges.some(({ answer }) => answer?.includes('Paused')));
      const heard = exchanges.length;
      await until('it has asked again', () => exchanges.slice(heard).some(({ status }) => status === 304));
      return { calls: [claude.shell('true')] };
    };
    world.play([pauseAndWait]);
    const { code } = await world.run(claude.headless('Mend the parser.'), { env: { ECONOMIZER_REFRESH_MS: '200' } });

    expect(code).toBe(0);
    expect(timesIn(world.requests()[0].text, skill.text)).toBe(1);
    expect(world.requests().map(({ text }) => timesIn(text, 'are withdrawn'))).toEqual([0, 1]);
    await stage.service.api.call(resume, { body: { repos: world.repo } });
    await untilBoth(world.repo, 'it is resumed', ({ skills }) => skills.length === 1);
  });

  it('a revocation reaches both', async () => {
    const { id, token } = await stage.service.api.call(issueToken, { body: {} });
    const statusAt = (api: ApiClient) =>
      lookUp(api, 'example.com/any').then(
        () => 200,
        ({ status }) => status,
      );
    for (const api of apis(token)) await until('it is accepted', async () => (await statusAt(api)) === 200);
    await stage.service.api.call(revokeToken, { params: { id } });
    for (const api of apis(token)) await until('it is refused', async () => (await statusAt(api)) === 401);
  });

  it('vetoes hold on both while the learners learn again after an upgrade, and new ones reach both', async () => {
    const { api, cluster, servers, processes } = stage.service;
    const worlds = await Promise.all([stage.world(), stage.world(), stage.world()]);
    const tools = [{ name: 'Bash' }, { name: 'Workflow', tokens: 900 }];
    const taught = await Promise.all(worlds.map((world) => stage.teach(world, 'headless', 0, tools)));
    const [fallen, vetoed, later] = worlds.map(({ repo }) => repo);
    const { id } = taught[1].skills[0];
    const forget = (repo: string, through: ApiClient) =>
      through.call(decideSkill, { params: { id }, body: { repo, decision: 'forget' } });
    await stage.startTrial(worlds[1], 'concise');
    const [trial] = (await stage.policy(worlds[1])).trials;
    await forget(vetoed, api);
    await api.call(restoreTool, { body: { repo: vetoed, tool: 'Workflow' } });

    const platform = await openPlatform(new Config(servers!.env).target());
    const streams = new Streams(platform.events, platform.bus);
    const finding = { reason: 'Success fell.', evidence: {} as never };
    await learned(
      api,
      fallen,
      await streams.append(fallen, [{ event: { type: 'fallback-started', round: 0, ...finding } }]),
    );
    const harmed = { type: 'variant-ruled', variant: trial.id, outcome: 'harmed', ...finding } as const;
    await learned(api, vetoed, await streams.append(vetoed, [{ event: harmed }]));

    // As after an upgrade: all that was learned is of an older version, and the learners have yet to start.
    await stage.service.pause();
    for (const { name, version } of learners) {
      for (const { key } of await platform.documents.list(stateCollection(name))) {
        const stored = (await platform.documents.get<any, any>(stateCollection(name), key))!;
        stored.value.pass.version = version - 1;
        stored.value.published.pass = `${version - 1}.0`;
        await platform.documents.put(stateCollection(name), { ...stored, revision: stored.revision + 1 });
      }
    }
    await platform.close();
    const first = cluster!.of('api').map((replica) => replica.process);
    await Promise.all(first.map((each) => each.start()));

    const expectVetoes = async () => {
      for (const each of apis()) {
        expect(await lookUp(each, fallen)).toMatchObject({
          notice: expect.stringContaining('Fell back'),
          controlShare: 0,
        });
        expect(await lookUp(each, vetoed)).toMatchObject({
          skills: [],
          forgottenSkills: expect.arrayContaining([id]),
          maskedTools: [],
          trials: [],
        });
      }
    };
    await expectVetoes();
    expect(await forget(later, apis()[1])).toMatchObject({ id, status: 'forgotten' });
    await untilBoth(later, 'the skill is withdrawn', ({ forgottenSkills }) => forgottenSkills.includes(id));

    await Promise.all(processes.filter((each) => !first.includes(each)).map((each) => each.start()));
    for (const policy of await untilBoth(later, 'it is learned again', ({ maskedTools }) => maskedTools.length > 0))
      expect(policy).toMatchObject({ skills: [], forgottenSkills: expect.arrayContaining([id]) });
    for (const each of apis()) for (const repo of [fallen, vetoed]) await learned(each, repo, 1);
    await expectVetoes();
  }, 180_000);
});
