import { ApiClient } from '@economizer/network/api-client';
import { changeSetting, getConfig, issueToken, pause, resume } from '@economizer/contracts/api/admin';
import { getPolicy, policyHistory, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import { listTools, releaseTool, restoreTool } from '@economizer/contracts/api/tools';
import { request, shell, taskPart, teach } from '../harness/batches';
import { economizer, economizerJson } from '../harness/cli';
import { type Service, startService } from '../harness/service';

let service: Service;
beforeAll(async () => (service = await startService('embedded')));
afterAll(() => service.stop());

const agent = { agent: 'claude-code', mode: 'headless' as const };
const policyOf = (repo: string, place = {}) => service.api.call(getPolicy, { query: { repo, ...agent, ...place } });
const run = (...args: string[]) => economizer(args, { env: service.env });
const json = (...args: string[]) => economizerJson(args, { env: service.env });
const modesOf = async (repo: string) => [...new Set(Object.values((await policyOf(repo)).levers))];

const catalog = { type: 'catalog', tools: [{ name: 'Bash' }, { name: 'Workflow', tokens: 900 }] };
const edit = (index: number) => ({ type: 'call', tool: 'Edit', kind: 'edit', status: 'ok', paths: [`${index}.py`] });
const tasks = (task: object, calls: object[], count = 8) =>
  Array.from({ length: count }, (_, index) =>
    taskPart({
      task,
      success: true,
      events: [catalog, ...[edit(index), ...calls].flatMap((call) => [request(), call])],
    }),
  );
const lacksPytest = [shell('pytest tests', 'bash: pytest: command not found'), shell('python3 -m unittest tests')];
const usesBoth = [shell('pytest tests'), { type: 'call', tool: 'Workflow', kind: 'other', status: 'ok' }];

describe('a pause', () => {
  const [repo, other] = ['example.com/pilot/a', 'example.com/pilot/b'];

  it('leaves the settings alone, so that a pilot observes again afterwards', async () => {
    await service.api.call(changeSetting, {
      body: { name: 'levers.all', value: 'observe', repos: 'example.com/pilot/*' },
    });
    const before = [await policyOf(repo), await service.api.call(getConfig, { query: { repo } })] as const;
    expect(await json('pause')).toEqual({ repos: '*', paused: ['*'] });
    expect(await modesOf(repo)).toEqual(['off']);
    expect((await policyOf(repo)).notice).toContain('Paused');
    expect(await service.api.call(getConfig, { query: { repo } })).toEqual({ ...before[1], paused: ['*'] });
    expect((await run('config', 'show', 'levers')).stdout).toContain('Paused, whatever the settings: every repository');

    await json('resume');
    expect(await policyOf(repo)).toEqual(before[0]);
  });

  it('ends only by its own pattern, and needs an admin of those repositories', async () => {
    await json('pause', '--repo', 'https://Example.com/pilot/a.git');
    expect(await modesOf(other)).not.toEqual(['off']);
    await service.api.call(pause, { body: {} });
    expect((await run('resume')).stdout).toContain(`Still paused: ${repo}`);
    expect(await run('resume')).toMatchObject({ code: 1, stderr: expect.stringContaining(`--repo '${repo}'`) });
    expect(await modesOf(repo)).toEqual(['off']);

    const { token } = await service.api.call(issueToken, { body: { roles: ['admin'], repos: [repo] } });
    const owner = new ApiClient(service.url, token);
    await expect(owner.call(pause, { body: {} })).rejects.toMatchObject({ status: 403 });
    expect(await owner.call(resume, { body: { repos: repo } })).toEqual({ repos: repo, paused: [] });
  });
});

describe('a rollback', () => {
  it('reaches only the workload and environment that were served its version', async () => {
    const repo = 'example.com/acme/jobs';
    const [lint, build] = [
      { workload: 'lint', environment: 'slim' },
      { workload: 'build', environment: 'full' },
    ];
    await teach(service.api, repo, [...tasks(lint, lacksPytest), ...tasks(build, usesBoth)]);
    const [earlier, others] = [await policyOf(repo, lint), await policyOf(repo, build)];
    expect(earlier).toMatchObject({ maskedTools: ['Workflow'], skills: [expect.anything()] });
    expect(others).toMatchObject({ maskedTools: [], skills: [] });
    await teach(service.api, repo, tasks(lint, [...lacksPytest, shell('ls'), shell('pwd')], 20));
    expect((await policyOf(repo, lint)).version).not.toBe(earlier.version);

    expect((await run('policy', 'rollback', '--repo', repo)).stderr).toContain('--workload');
    const wrong = { repo, ...agent, ...build, version: earlier.version };
    await expect(service.api.call(rollBackPolicy, { body: wrong })).rejects.toMatchObject({ status: 404 });
    await json('policy', 'rollback', earlier.version.slice(0, 8), '--repo', repo);
    expect(await policyOf(repo, lint)).toEqual({ ...earlier, notice: expect.stringContaining('frozen') });
    expect(await policyOf(repo, build)).toEqual(others);
    expect(await policyOf(repo, { ...lint, environment: 'full' })).toMatchObject({ skills: [] });
    expect((await run('policy', 'history', '--repo', repo)).stdout).toMatch(/Frozen at \w+: workload lint in slim/);

    await json('policy', 'unfreeze', '--repo', repo);
    await json('policy', 'rollback', '--workload', 'lint', '--repo', repo);
    expect((await service.api.call(policyHistory, { query: { repo, ...agent } })).rollbacks).toEqual([
      { ...lint, version: earlier.version },
    ]);
  });

  it('that names no environment holds in each, without the skills that are false there', async () => {
    const repo = 'example.com/acme/images';
    await teach(service.api, repo, tasks({ environment: 'slim' }, lacksPytest));
    const { version, skills } = await policyOf(repo);
    await teach(service.api, repo, tasks({ environment: 'full' }, usesBoth));
    await service.api.call(rollBackPolicy, { body: { repo, ...agent, version } });
    expect(skills).toHaveLength(1);
    expect(await policyOf(repo, { environment: 'slim' })).toMatchObject({ version });
    expect(await policyOf(repo, { environment: 'full' })).toMatchObject({ skills: [], maskedTools: ['Workflow'] });
  });

  it('says that an approval does not reach agents until it ends', async () => {
    const repo = 'example.com/acme/approved';
    await teach(
      service.api,
      repo,
      tasks({}, [shell('npm run lint', 'sh: 1: eslint: not found'), shell('npm ci'), shell('npm run lint')]),
    );
    await json('policy', 'rollback', (await policyOf(repo)).version, '--repo', repo);
    const [{ id }] = (await json('skills', '--status', 'waiting', '--repo', repo)).skills;

    for (const args of [['approve', id], []])
      expect((await run('skills', ...args, '--repo', repo)).stdout).toContain(
        'gains no skill or mask until it is unfrozen',
      );
    expect((await policyOf(repo)).skills).toEqual([]);
    expect((await json('policy', 'unfreeze', '--repo', repo)).skills).toMatchObject([{ id }]);
  });

  it('gives way to a restored tool, and says that a release does not reach agents', async () => {
    const repo = 'example.com/acme/frozen';
    const body = { repo, tool: 'Workflow' };
    const listed = async () => (await service.api.call(listTools, { query: { repo } })).scopes[0];
    // Enough tasks to outweigh the organisation's use of the tool.
    await teach(service.api, repo, tasks({}, [shell('ls')], 400));
    expect((await policyOf(repo)).maskedTools).toEqual(['Workflow']);
    await service.api.call(rollBackPolicy, { body: { repo, ...agent, version: (await policyOf(repo)).version } });

    await service.api.call(restoreTool, { body });
    expect((await policyOf(repo)).maskedTools).toEqual([]);
    expect((await service.api.call(releaseTool, { body })).notice).toContain('Frozen: claude-code, headless');
    expect((await policyOf(repo)).maskedTools).toEqual([]);
    expect(await listed()).toMatchObject({ notice: expect.stringContaining('frozen'), tokensRemoved: 0 });
    expect((await listed()).tools.filter(({ masked }) => masked)).toEqual([]);
    expect(await service.api.call(unfreezePolicy, { body: { repo, ...agent } })).toMatchObject({
      maskedTools: ['Workflow'],
    });
  });
});
