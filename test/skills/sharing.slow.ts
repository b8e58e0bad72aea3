import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { getPolicy, rebuild } from '@economizer/contracts/api/policy';
import {
  decideSharedSkill,
  decideSkill,
  explainSkill,
  listSharedSkills,
  listSkills,
  skillQueue,
} from '@economizer/contracts/api/skills';
import type { CallEvent } from '@economizer/contracts/trace';
import { learned, teach } from '../harness/batches';
import { economizer } from '../harness/cli';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { fails, missing, ok, part, type Who } from './tasks';

const python = [missing('python -m venv x'), ok('python3 -m venv x')];
const usePython3 = '`python` is not available here; use `python3` instead.';
const [open, closed] = ['example.com/open', 'example.com/closed'];

describeBothWays('shared skills', (kind) => {
  let service: Service;
  let scoped: ApiClient;
  const run = (repo: string, calls: CallEvent[], who: Who) => teach(service.api, repo, [part(calls, who)]);
  let replicas: ApiClient[];
  const policyOf = (repo: string, environment?: string, api = service.api) =>
    api.call(getPolicy, { query: { repo, agent: 'codex', mode: 'headless', environment } });
  const serves = (repo: string, environment: string, texts: string[]) =>
    until(`${repo} to get ${JSON.stringify(texts)} from every replica`, async () => {
      const policies = await Promise.all(replicas.map((api) => policyOf(repo, environment, api)));
      return policies.every(({ skills }) => skills.map(({ text }) => text).join() === texts.join());
    });
  const skills = async (...args: string[]) => (await economizer(['skills', ...args], { env: service.env })).stdout;

  beforeAll(async () => {
    service = await startService(kind, { replicas: 2 });
    replicas = (service.cluster?.of('api') ?? [service]).map(({ url }) => new ApiClient(url, service.token));
    const body = { actor: 'ann', roles: ['admin' as const], repos: [`${open}/*`] };
    scoped = new ApiClient(service.url, (await service.api.call(issueToken, { body })).token);
  });
  afterAll(() => service?.stop());

  it('serves a missing program to another repository, which tests it, also after a rebuild', async () => {
    const [repo, environment] = [`${open}/shop`, 'slim'];
    for (const name of ['a1', 'a2', 'a3', 'a4', 'a5', 'a6']) await run(`${closed}/${name}`, python, { environment });
    await serves(repo, environment, [usePython3]);
    expect([(await policyOf(repo)).skills, (await policyOf(repo, 'other')).skills]).toEqual([[], []]);

    const { id } = (await policyOf(repo, environment)).skills[0]!;
    await run(repo, [ok('python3 -m venv x')], { environment, given: [id] });
    const seen = await Promise.all([
      scoped.call(listSharedSkills, { query: {} }),
      scoped.call(explainSkill, { params: { id }, query: { repo } }),
    ]);
    expect(seen).toMatchObject([
      { mayDecide: false, skills: [{ id, environment, status: 'active', confirmedIn: [] }] },
      { status: 'active', shared: true, onlyIn: [environment], confirmations: 0, evidence: [], received: { tasks: 1 } },
    ]);
    expect(JSON.stringify(seen)).not.toContain(closed);

    await run(repo, [ok('python -m venv x')], { environment, given: [id] });
    await serves(`${open}/docs`, environment, [usePython3]);
    const state = () => Promise.all([policyOf(repo, environment), scoped.call(listSkills, { query: { repo } })]);
    const before = await state();
    expect(before[0].skills).toEqual([]);
    await learned(service.api, repo, (await service.api.call(rebuild, { body: { repo } })).repos[0]!.head);
    expect(await state()).toEqual(before);
  });

  it('lets a repository forget one that it was never given', async () => {
    const [repo, environment] = [`${open}/blog`, 'slim'];
    await run(repo, [ok('ls')], { environment });
    const { id } = (await scoped.call(listSkills, { query: { repo } })).skills[0]!;
    await scoped.call(decideSkill, { params: { id }, body: { repo, decision: 'forget' } });
    await serves(repo, environment, []);
  });

  it("holds any other fact until the organisation's admin approves it, who can take that back", async () => {
    const [repo, environment] = [`${open}/site`, 'alpine'];
    const text = '`go vet` fails here unless it is run with `LANG=C` set.';
    await run(repo, [ok('ls')], { environment });
    for (const name of ['b1', 'b2', 'b3'])
      await run(`${closed}/${name}`, [fails('go vet', 'go: bad locale'), ok('LANG=C go vet')], { environment });
    await until('the queue', async () => (await service.api.call(skillQueue, { query: {} })).total === 1);
    const { id } = (await service.api.call(skillQueue, { query: {} })).skills[0]!;
    expect(await skills('queue')).toContain(`${id}  shared in alpine`);
    await serves(repo, environment, []);
    const lists = [
      scoped.call(skillQueue, { query: {} }),
      scoped.call(listSharedSkills, { query: {} }),
      scoped.call(listSkills, { query: { repo } }),
    ];
    expect(JSON.stringify(await Promise.all(lists))).not.toContain('LANG');
    const body = { environment, decision: 'approve' as const };
    await expect(scoped.call(decideSharedSkill, { params: { id }, body })).rejects.toMatchObject({ status: 403 });

    expect(await skills('approve', id.slice(0, 5), '--environment', environment)).toContain(`${id}  active`);
    await serves(repo, environment, [text]);
    expect(await skills('shared')).toContain(`Only in alpine\n  Confirmed in ${closed}/b1, ${closed}/b2, ${closed}/b3`);
    await service.api.call(decideSharedSkill, { params: { id }, body: { environment, decision: 'revoke' } });
    await serves(repo, environment, []);
    await service.api.call(decideSharedSkill, { params: { id }, body: { environment, decision: 'forget' } });
    expect((await policyOf(repo, environment)).forgottenSkills).toEqual([id]);
  });
});
