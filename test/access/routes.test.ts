import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeCapture, changeSetting, issueToken, revokeToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { auditLog } from '@economizer/contracts/api/data';
import { listSkills, skillQueue } from '@economizer/contracts/api/skills';
import { startTrial } from '@economizer/contracts/api/trials';
import { taskIdOf } from '@economizer/contracts/hash';
import { limits } from '@economizer/contracts/limits';
import { shell, taskPart, teach } from '../harness/batches';
import { economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { part, runner } from '../skills/tasks';
import { type Operation, routeTable } from './route-table';

const open = 'example.com/open/shop';
const closed = 'example.com/classified/plans';
const routesFile = join(scratchFolder(), 'routes');

let service: Service;
let table: Operation[];
let guarded: Operation[];

beforeAll(async () => {
  const NODE_OPTIONS = `--require "${join(__dirname, 'list-routes.cjs')}"`;
  service = await startService('embedded', { env: { NODE_OPTIONS, ROUTES_FILE: routesFile } });
  table = await routeTable(service.url);
  guarded = table.filter(({ roles }) => roles.length > 0);
});
afterAll(() => service.stop());

const issue = (body: object) => service.api.call(issueToken, { body });
const as = ({ token }: { token: string }) => new ApiClient(service.url, token);
const operation = (name: string) => table.find((each) => each.name === name)!;
const lookUp = async (token: string | undefined, repo = open) =>
  (await operation('GET /v1/policy').call(token, { repo })).status;
const lessons = (times = 6) => Array.from({ length: times }, () => ({ ...part(runner.stumbles), success: true }));

/** The routes that give another status than one of those expected. */
async function exceptions(operations: Operation[], token: string | undefined, values: object, ...expected: number[]) {
  const answers = await Promise.all(
    operations.map(async (each) => ({ route: each.name, ...(await each.call(token, { ...values })) })),
  );
  return answers.filter(({ status }) => !expected.includes(status));
}

describe('the route table', () => {
  it('holds every route of the router, but for probes and static files', () => {
    const routed = readFileSync(routesFile, 'utf8').trim().split('\n');
    const names = new Set(routed.map((line) => line.replace(/^HEAD/, 'GET').replace(/:(\w+)/g, '{$1}')));
    const fixed = /^GET \/(healthz|readyz|metrics|openapi\.json|assets\/[\w.-]+|\*)?$/;
    expect([...names].filter((name) => !fixed.test(name)).sort()).toEqual(table.map(({ name }) => name).sort());
  });

  it('is public only for signing in', () => {
    expect(
      table
        .filter((each) => !guarded.includes(each))
        .map(({ name }) => name)
        .sort(),
    ).toEqual([
      'GET /v1/dashboard',
      'GET /v1/sign-in',
      'GET /v1/sign-in/callback',
      'POST /v1/dashboard/session',
      'POST /v1/sign-in/token',
    ]);
  });

  it('refuses a missing, unknown, revoked or expired token everywhere, also one that has just looked a policy up', async () => {
    const revoked = await issue({ roles: ['admin'] });
    expect([await lookUp(revoked.token), await lookUp(revoked.token)]).toEqual([200, 200]);
    await service.api.call(revokeToken, { params: { id: revoked.id } });

    let lifeMs = 100;
    const expired = await until('a short-lived token was used in time', async () => {
      const issued = await issue({ roles: ['admin'], days: (lifeMs *= 2) / 86_400_000 });
      return (await lookUp(issued.token)) === 200 ? issued : undefined;
    });
    await until('it has expired', () => Date.now() > expired!.expiresAt);

    for (const token of [undefined, '', 'eco_unknown', service.token.slice(0, -1), revoked.token, expired!.token])
      expect(await exceptions(guarded, token, { repo: open }, 401)).toEqual([]);
    for (const { name } of guarded.filter((each) => each.name.startsWith('GET')))
      expect([name, (await fetch(service.url + name.slice(4), { method: 'HEAD' })).status]).toEqual([name, 401]);
  });

  it.each(['adapter', 'viewer', 'telemetry'])(
    'lets a token with the role %s call its own routes and no other',
    async (role) => {
      const { token } = await issue({ roles: [role], trusted: true });
      const own = guarded.filter(({ roles }) => roles.includes(role));
      expect(
        await exceptions(
          guarded.filter((each) => !own.includes(each)),
          token,
          {},
          403,
        ),
      ).toEqual([]);
      // The filler for a batch has no parts.
      const failing = await exceptions(own, token, {}, 200, 404);
      expect(failing.map(({ route, status }) => [route, status])).toEqual(
        role === 'adapter' ? [['POST /v1/events', 400]] : [],
      );
    },
  );

  it('lets only admins change anything but traces, verdicts and their own session', () => {
    const changing = guarded.filter(({ name, roles }) => !name.startsWith('GET') && roles.join() !== 'admin');
    expect(changing.map(({ name, roles }) => `${name}: ${roles.join()}`).sort()).toEqual([
      'DELETE /v1/dashboard/session: adapter,viewer',
      // It changes nothing, but its input is too long for an address.
      'POST /v1/bill: adapter,viewer',
      'POST /v1/events: adapter',
      'POST /v1/logs: telemetry,adapter',
      'POST /v1/loops/verdict: adapter',
      'POST /v1/metrics: telemetry,adapter',
      'POST /v1/policy/resolve: adapter',
      'POST /v1/pull-requests: adapter',
      'POST /v1/tasks/{id}/outcome: adapter',
      'POST /v1/traces: telemetry,adapter',
    ]);
  });

  it('names a misspelt parameter or field instead of acting on every repository', async () => {
    const send = async (path: string, body?: string) =>
      (
        await fetch(service.url + path, {
          method: body ? 'POST' : 'GET',
          body,
          headers: { authorization: `Bearer ${service.token}` },
        })
      ).json();
    expect(await send('/v1/savings?repo=x')).toMatchObject({
      status: 400,
      detail: expect.stringMatching(/"repo".*takes: repos/),
    });
    expect(await send('/v1/rebuild?repo=x', '{}')).toMatchObject({ status: 400 });
    expect(await send('/v1/rebuild', '{"repos":"x"}')).toMatchObject({ status: 400 });
    expect(await send(`/v1/policy?repo=x&agent=pi&mode=headless&newer=1`)).toMatchObject({ v: 1 });
  });
});

describe("a token's repositories", () => {
  it('bound every route, and its lists show nothing of the others', async () => {
    const { token } = await issue({ roles: ['admin'], repos: ['example.com/open/*'] });
    await teach(service.api, open, lessons());
    const lists = guarded.filter(({ name, roles }) => /^GET [^{]*$/.test(name) && roles.join() !== 'admin');
    const views = async () => {
      const groupings = ({ name }: Operation) => (name.includes('totals') ? ['repository', 'team', 'agent'] : ['']);
      const answers = lists.flatMap((each) =>
        groupings(each).map(async (by) => [each.name, by, await each.call(token, { by })]),
      );
      return Promise.all(answers);
    };
    const before = await views();

    const insider = as(await issue({ team: 'classified' }));
    const tasks = lessons().map((each) => ({ ...each, task: { ...each.task, agent: 'classified' } }));
    await teach(insider, closed, tasks);
    await service.api.call(changeSetting, { body: { repos: closed, name: 'levers.cache', value: 'off' } });
    await service.api.call(changeCapture, { body: { repos: ['example.com/classified/*'] } });
    await service.api.call(startTrial, { body: { lever: 'effort', repos: 'example.com/classified/*' } });
    expect((await service.api.call(skillQueue, { query: {} })).skills).toMatchObject([{ repo: closed }]);
    expect(await views()).toEqual(before);

    // From here on the address is answered ahead of the router.
    expect([await lookUp(service.token, closed), await lookUp(token, open)]).toEqual([200, 200]);
    const id = taskIdOf(tasks[0].task);
    const bound = guarded.filter(
      ({ name, roles, namesRepo }) => namesRepo || roles.join() === 'admin' || name.includes('{id}'),
    );
    const answered = await exceptions(bound, token, { repo: closed, repos: closed, id }, 403, 404);
    // A filter that lies outside the token's patterns selects nothing.
    expect(
      answered.filter(({ route }) => !/^GET \/v1\/(savings|plan|conversations|tasks\/all|fleet)/.test(route)),
    ).toEqual([]);
    expect(JSON.stringify(answered)).not.toContain('classified');
    for (const repos of ['*', 'example.com/*', 'example.com/open*'])
      expect((await operation('POST /v1/config').call(token, { repos })).status).toBe(403);
  });
});

describe("a task's detail", () => {
  it('is only for its actor and for admins', async () => {
    const repo = 'example.com/open/detail';
    const [owner, colleague] = [
      await issue({ roles: ['adapter', 'viewer'], trusted: true }),
      await issue({ roles: ['viewer'] }),
    ];
    const stop = {
      type: 'intervention',
      action: 'stop',
      applied: true,
      reason: 'Repeats `make private-target`.',
    } as const;
    const tasks = lessons().map((each) => ({ ...each, events: [...each.events, shell('make private-target'), stop] }));
    await teach(as(owner), repo, tasks);
    const id = taskIdOf(tasks[0].task);
    const ofTask = guarded.filter(({ name }) => name.startsWith('GET /v1/tasks/{id}'));
    for (const token of [owner.token, service.token]) expect(await exceptions(ofTask, token, { id }, 200)).toEqual([]);
    expect(await exceptions(ofTask, colleague.token, { id }, 403)).toEqual([]);

    const [skill] = (await service.api.call(listSkills, { query: { repo } })).skills;
    const reports = guarded.filter(({ name, roles }) => name.startsWith('GET') && roles.includes('viewer'));
    const seenBy = async ({ token }: { token: string }) =>
      JSON.stringify(await exceptions(reports, token, { repo, id: skill.id }));
    const own = new RegExp(`private-target|jest src|${owner.grant.actor}`, 'g');
    expect(new Set((await seenBy(owner)).match(own)).size).toBe(3);
    expect((await seenBy(colleague)).match(own)).toBeNull();
  });
});

describe('the stated limits', () => {
  const post = async (path: string, body: string) => {
    const response = await fetch(service.url + path, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${service.token}` },
    });
    return { status: response.status, ...((await response.json()) as object) };
  };
  const nested = (json: string, levels: number) =>
    `${json.slice(0, -1)},"x":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
  const batch = (parts: unknown[]) => JSON.stringify({ v: 1, repo: 'example.com/limits', parts });

  it.each([
    [limits.batchBytes, '/v1/events', (size: number) => batch([taskPart()]).padEnd(size)],
    [limits.partsPerBatch, '/v1/events', (size: number) => batch(Array(size).fill(taskPart()))],
    [limits.requestBytes, '/v1/capture', (size: number) => '{"repos":[]}'.padEnd(size)],
    [limits.nesting, `/v1/tasks/${'1'.repeat(24)}/outcome`, (size: number) => nested('{"success":true}', size)],
    [limits.nesting, '/v1/events', (size: number) => nested(batch([taskPart()]), size)],
  ])('take %i on %s, and answer 413 to one more', async (limit, path, bodyOf) => {
    expect(await post(path, bodyOf(limit))).not.toHaveProperty('detail');
    expect(await post(path, bodyOf(limit + 1))).toMatchObject({
      status: 413,
      detail: expect.stringContaining(String(limit)),
    });
  });

  it('stop at the first bad event of a batch', async () => {
    const events = Array(150).fill({ type: 'catalog', tools: Array(2_000).fill({}) });
    const detail = expect.stringMatching(/^parts\.0\.events\.0\.tools\.0\.name.* and 1997 more\.$/);
    expect(await post('/v1/events', batch([taskPart({ events })]))).toMatchObject({ status: 400, detail });
  });

  it('refuse a huge name before any work is done on it', async () => {
    const body = JSON.stringify({ v: 1, repo: '.git'.repeat(200_000) + 'x', parts: [taskPart()] });
    expect(await post('/v1/events', body)).toMatchObject({
      status: 400,
      detail: 'repo: must have at most 200 characters.',
    });
  });
});

describe('the rate limit', () => {
  it('tells one actor to wait, and holds up neither its lookups nor another actor', async () => {
    // The admin makes three: one as `serve` prints its link, and two here.
    const limited = await startService('embedded', { env: { ECONOMIZER_REQUESTS_PER_SECOND: '3' } });
    try {
      const { token } = await limited.api.call(issueToken, { body: {} });
      const headers = { authorization: `Bearer ${token}` };
      const burst = (path: (index: number) => string, init = {}) =>
        Promise.all(Array.from({ length: 40 }, (_, index) => fetch(limited.url + path(index), { headers, ...init })));
      const body = JSON.stringify({ v: 1, repo: open, parts: [taskPart()] });
      const [batches, lookups] = await Promise.all([
        burst(() => '/v1/events', { method: 'POST', body }),
        burst((index) => `/v1/policy?repo=${open}-${index}&agent=pi&mode=headless`),
        limited.api.call(auditLog, { query: {} }),
      ]);
      const answersOf = (responses: Response[]) =>
        new Set(responses.map((each) => `${each.status} ${each.headers.get('retry-after')}`));
      expect([answersOf(batches), answersOf(lookups)]).toEqual([new Set(['200 null', '429 1']), new Set(['200 null'])]);
    } finally {
      await limited.stop();
    }
  });
});

describe('the switches, from the command line', () => {
  const repo = 'example.com/switched/shop';
  const run = (...args: string[]) => economizerJson(args, { env: service.env });
  const served = async (key = repo) =>
    JSON.parse((await operation('GET /v1/policy').call(service.token, { repo: key })).text);

  it('roll back, observe and kill, each by the next lookup, and are audited', async () => {
    await teach(service.api, repo, [taskPart()]);
    const first = await served();
    await teach(service.api, repo, lessons());
    const learned = await served();
    expect([first.skills, learned.skills]).toMatchObject([[], [{ text: runner.text }]]);

    await run('policy', 'rollback', '--repo', repo);
    expect(await served()).toEqual({ ...first, notice: expect.stringContaining('Rolled back') });
    await run('policy', 'unfreeze', '--repo', repo);
    expect(await served()).toEqual(learned);

    await run('config', 'set', 'levers.skills', 'off', '--repo', 'example.com/switched/*');
    expect(await served()).toMatchObject({ skills: [], turnBudget: learned.turnBudget, levers: { skills: 'off' } });
    expect((await served(open)).levers.skills).toBe('on');

    const untouched = {
      skills: [],
      maskedTools: [],
      turnBudget: null,
      guard: null,
      cacheLifetime: null,
      controlShare: 0,
    };
    await run('config', 'set', 'levers.all', 'observe');
    expect(await served()).toMatchObject({ ...untouched, observed: { turnBudget: learned.turnBudget } });
    await run('config', 'set', 'levers.all', 'off');
    for (const policy of [await served(), await served(open)])
      expect([policy, policy.observed]).toEqual([expect.objectContaining(untouched), {}]);

    const { entries } = await service.api.call(auditLog, { query: { limit: 5 } });
    const actions = ['policy-frozen', 'policy-thawed', ...Array(3).fill('setting-changed')];
    expect(entries.reverse()).toMatchObject(actions.map((action) => ({ action, actor: 'admin' })));
  });
});
