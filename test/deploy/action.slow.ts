// The action's own steps, against the real service. GitHub's issuer and API are servers on loopback.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { decodeJwt } from 'jose';
import { exportData } from '@economizer/contracts/api/data';
import { getTask, listTasks } from '@economizer/contracts/api/tasks';
import { authorshipIdOf } from '@economizer/contracts/hash';
import { shellWord } from '@economizer/format/shell';
import { freePort } from '../../scripts/cluster/daemon';
import { startIssuer } from '../access/issuer';
import { claude } from '../agents/claude-code/driver';
import { codex } from '../agents/codex/driver';
import { gemini } from '../agents/gemini/driver';
import { timesIn } from '../agents/suite/behaviours';
import type { Driver } from '../agents/suite/driver';
import { useStage } from '../agents/suite/stage';
import { until } from '../harness/until';
import { buildAdapter } from '../package/adapter-package';
import { npmSettings } from '../package/npm';
import { startJob } from './github-job';

jest.setTimeout(600_000);

const lifeSeconds = { now: 300 };
const claims = {
  repository: '',
  event_name: '',
  ref_protected: 'true',
  get exp() {
    return Math.floor(Date.now() / 1000) + lifeSeconds.now;
  },
};
let issuer: Awaited<ReturnType<typeof startIssuer>>;
let adapter: string;
let port: number;
beforeAll(async () => {
  issuer = await startIssuer(claims);
  adapter = buildAdapter();
  port = await freePort();
});
afterAll(() => issuer.stop());

const stage = useStage(claude, 'embedded', () => ({
  ECONOMIZER_PUBLIC_URL: `http://127.0.0.1:${port}`,
  ECONOMIZER_OIDC_JOBS: JSON.stringify([
    { kind: 'github', issuer: issuer.url, host: 'example.com', repos: ['example.com/acme/*'], trusted: true },
  ]),
}));

const jobs: ReturnType<typeof startJob>[] = [];
afterEach(() => jobs.splice(0).forEach((job) => job.end()));

/** A job with no setting of Economizer's, and no secret. */
async function newJob(driver: Driver, event = 'workflow_dispatch', variables = {}) {
  const world = await stage.world({ driver });
  for (const name of ['URL', 'TOKEN', 'HOME']) delete world.env[`ECONOMIZER_${name}`];
  const repository = world.repo.replace('example.com/', '');
  Object.assign(claims, { repository, event_name: event });
  lifeSeconds.now = 300;
  const job = startJob(world, {
    ...npmSettings,
    ...issuer.env,
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    // With it, Gemini CLI gives its hooks almost no variable.
    GITHUB_SHA: 'abc',
    GITHUB_JOB: 'agent',
    GITHUB_SERVER_URL: 'https://example.com',
    GITHUB_REPOSITORY: repository,
    ...variables,
  });
  jobs.push(job);
  return { world, job, inputs: { url: `${stage.service.url}/`, package: adapter } };
}

async function liveTasksOf(repo: string) {
  const { tasks } = await stage.service.api.call(listTasks, { query: { repo } });
  const all = await Promise.all(tasks.map(({ id }) => stage.service.api.call(getTask, { params: { id } })));
  return all.map(({ task }) => task).filter(({ actor }) => actor.id.startsWith('job-'));
}

it("serves Anthropic's way of running, which starts the agent without GitHub's token request", async () => {
  const { world, job, inputs } = await newJob(claude);
  const { skills } = await stage.teach(world);
  // With no package named, it is built from the source.
  const first = await job.use({ url: inputs.url, agent: 'claude-code' });
  expect(first).toMatchObject({ code: 0, stdout: '' });

  world.play([{ calls: [claude.shell('env > variables')] }]);
  const agent = await job.run(
    'env -u ACTIONS_ID_TOKEN_REQUEST_URL -u ACTIONS_ID_TOKEN_REQUEST_TOKEN node "$SDK" "$ASK"',
    {
      SDK: join(__dirname, '../agents/sdk/claude.mjs'),
      ASK: JSON.stringify({ prompts: ['Mend it.'], options: { pathToClaudeCodeExecutable: first.outputs.executable } }),
    },
  );
  expect(agent).toMatchObject({ code: 0, stderr: '' });
  expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
  expect(readFileSync(join(world.folder, 'variables'), 'utf8')).toMatch(/^(?![^]*=permit$)[^]*^GITHUB_JOB=agent$/m);

  expect((await job.use({ outcome: 'failure' })).stdout).toContain('Reported 1 task as failed.');
  expect(await liveTasksOf(world.repo)).toMatchObject([
    { workload: 'agent', turnCount: 2, actor: { trusted: true }, outcome: { success: false, source: 'reported' } },
  ]);
});

it.each([codex, gemini])(
  'puts $program on the PATH, and gives each verdict to the tasks since the last',
  async (driver) => {
    const { world, job, inputs } = await newJob(driver);
    const { skills } = await stage.teach(world);
    expect(await job.use({ ...inputs, agent: driver.agent })).toMatchObject({ code: 0, stdout: '' });
    for (const outcome of ['cancelled', 'Success']) {
      world.play();
      const words = driver.headless('Mend it.').map(shellWord);
      expect(await job.run(`${driver.program} ${words.join(' ')}`)).toMatchObject({ code: 0 });
      expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
      expect(await job.use({ outcome })).toMatchObject({ code: 0 });
    }
    const reported = (await liveTasksOf(world.repo)).map(
      ({ outcome }) => outcome.source === 'reported' && outcome.success,
    );
    expect(reported.sort()).toEqual([false, true]);
    expect(await job.use({ outcome: 'failure' })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('No task has run'),
    });
  },
);

it('renews the token for as long as the job lasts, and no longer', async () => {
  const variables = { NODE_AUTH_TOKEN: 'a-registry-token', RUNNER_TRACKING_ID: 'this-job', no_proxy: 'exempt.test' };
  const { job, inputs } = await newJob(claude, 'push', variables);
  lifeSeconds.now = 3;
  await job.use(inputs);
  const expiry = () => decodeJwt(readFileSync(job.env.ECONOMIZER_TOKEN_FILE, 'utf8')).exp!;
  const first = expiry();
  await until('a token is issued after the first has expired', () => expiry() - lifeSeconds.now > first);
  expect((await job.run('economizer policy --json')).code).toBe(0);

  const renewer = () => spawnSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).stdout.includes(job.env.RUNNER_TEMP);
  expect(renewer()).toBe(true);
  const pid = spawnSync('pgrep', ['-f', `${job.env.RUNNER_TEMP}.* renew`], { encoding: 'utf8' }).stdout.trim();
  const readable = readFileSync(`/proc/${pid}/environ`, 'utf8');
  const values = ['the-github-token', ...Object.values(variables)];
  expect(values.filter((value) => readable.includes(value))).toEqual(['this-job', 'exempt.test']);
  job.end();
  await until('the renewing process has ended', () => !renewer());
  expect(existsSync(job.env.RUNNER_TEMP)).toBe(false);
});

it('warns, and lets the agent work, without a permission or a server', async () => {
  const unpermitted = await newJob(claude, 'push', { ACTIONS_ID_TOKEN_REQUEST_URL: '' });
  expect(await unpermitted.job.use(unpermitted.inputs)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^::warning .*id-token: write/),
  });

  const { job, inputs } = await newJob(claude, 'push', { ECONOMIZER_FLUSH_MS: '200' });
  const url = `http://127.0.0.1:${await freePort()}`;
  const warned = { code: 0, stdout: expect.stringMatching(/^::warning .*No Economizer server/) };
  expect(await job.use({ ...inputs, url, agent: 'claude-code' })).toMatchObject(warned);
  expect(await job.run('claude -p "Mend it."')).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(await job.use({ outcome: 'success' })).toMatchObject(warned);
  expect(await job.use(inputs)).toMatchObject({ code: 1, stdout: expect.stringContaining('no second server') });
});

it('takes every input as text, and refuses a bad one', async () => {
  const { world, job, inputs } = await newJob(claude);
  const text = `x"; touch ran; echo "$(touch ran)\`touch ran\`'\nADDED=1\n::add-mask::x`;
  expect((await job.use({ ...inputs, package: `./${text}` })).code).not.toBe(0);
  for (const name of ['url', 'agent', 'outcome', 'pull-request-hours']) {
    const { code, stdout } = await job.use({ ...inputs, [name]: name === 'url' ? inputs.url + text : text });
    expect({ code, stdout }).toEqual({
      code: 1,
      stdout: expect.stringMatching(`^::error .*The input ${name} must.*\n$`),
    });
  }
  expect([existsSync(join(world.folder, 'ran')), job.env.ADDED]).toEqual([false, undefined]);
});

describe('pull requests', () => {
  const hoursAgo = (hours: number) => new Date(Math.floor(Date.now() / 1000 - hours * 3600) * 1000).toISOString();
  const author = { email: '$(touch ran)@example.com', date: hoursAgo(40) };
  const commitsOf = (pull: number, length: number) =>
    Array.from({ length }, (_, at) => ({
      sha: `${pull}${String(at).padStart(39, '0')}`,
      commit: { author: at ? null : author },
    }));
  const pull = (number: number, updated: number, closed: number, isMerged: boolean, commits: number) => ({
    number,
    title: '`touch ran`\n::error::x',
    updated_at: hoursAgo(updated),
    closed_at: hoursAgo(closed),
    merged_at: isMerged ? hoursAgo(closed) : null,
    commits: commitsOf(number, commits),
  });
  const pulls = [
    pull(1, 1, 1, true, 130),
    pull(2, 2, 90, true, 1),
    pull(3, 3, 3, true, 0),
    pull(4, 4, 5, false, 1),
    pull(5, 30, 30, true, 1),
  ];

  const github = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://github');
    if (request.headers.authorization !== 'Bearer the-github-token') return void response.writeHead(401).end();
    const number = /\/pulls\/(\d+)\/commits$/.exec(pathname)?.[1];
    const items = number ? pulls[Number(number) - 1].commits : pulls;
    const [page, size] = ['page', 'per_page'].map((name) => Number(searchParams.get(name)));
    response.end(JSON.stringify(items.slice((page - 1) * size, page * size)));
  });
  beforeAll(() => once(github.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void github.close());
  const api = () => ({ GITHUB_API_URL: `http://127.0.0.1:${(github.address() as AddressInfo).port}` });

  it('are reported once each, with all their commits, however often the job runs', async () => {
    const { world, job, inputs } = await newJob(claude, 'schedule', api());
    for (let run = 0; run < 2; run++)
      expect(await job.use({ ...inputs, 'pull-request-hours': '24' })).toMatchObject({
        code: 0,
        stdout: '::notice title=Economizer::Reported 2 pull requests.\n',
      });
    const lines = (await stage.service.api.call(exportData, {})).trim().split('\n');
    const events = lines
      .map((line) => JSON.parse(line))
      .flatMap(({ stream, recorded }) => (stream === world.repo && recorded.event.commits ? recorded.event : []));
    const idsOf = ({ commits }: (typeof pulls)[number]) =>
      commits.flatMap(({ sha }, at) => (at ? sha : [sha, authorshipIdOf(author.email, Date.parse(author.date))]));
    expect(events).toEqual([
      {
        type: 'pull-request-closed',
        number: 1,
        merged: true,
        closedAt: Date.parse(pulls[0].closed_at),
        commits: idsOf(pulls[0]),
      },
      {
        type: 'pull-request-closed',
        number: 4,
        merged: false,
        closedAt: Date.parse(pulls[3].closed_at),
        commits: idsOf(pulls[3]),
      },
    ]);
  });

  it('fail a job that is not trusted, or cannot read them', async () => {
    const { job, inputs } = await newJob(claude, 'pull_request_target', api());
    const refusalOf = async (more = {}) => job.use({ ...inputs, 'pull-request-hours': '24', ...more });
    expect(await refusalOf()).toMatchObject({ code: 1, stdout: expect.stringContaining('protected branch') });
    expect(await refusalOf({ 'github-token': 'x' })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('pull-requests: read'),
    });
  });
});
