import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ApiClient } from '@economizer/network/api-client';
import { describeDashboard, endSession, startSession } from '@economizer/contracts/api/dashboard';
import { erase, exportData } from '@economizer/contracts/api/data';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { findPerson, logIn } from '@economizer/contracts/api/sign-in';
import { cleanEnvironment, cliPath, economizer, economizerJson } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { startProvider } from '../harness/oidc';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { Visitor } from './visitor';

const accounts = {
  developer: { email: 'Developer@Example.com', groups: ['engineering'] },
  operator: { email: 'operator@example.com', groups: ['engineering', 'platform'] },
  contractor: { preferred_username: 'contractor-7', groups: ['__proto__', 'shop'] },
  leaver: { email: 'leaver@example.com', groups: ['engineering'] },
  mover: { email: 'mover@example.com', groups: ['platform'] },
  guest: { email: 'guest@example.com' },
  joiner: { _claim_names: { groups: 'src1' }, _claim_sources: { src1: { endpoint: 'https://example.com/groups' } } },
};
const groups = [
  { group: 'platform', roles: ['admin'] },
  { group: 'shop', roles: ['adapter'], repos: ['github.com/acme/shop'], team: 'shop' },
  { group: 'engineering', roles: ['adapter', 'viewer'] },
];

describe("signing in through the company's provider", () => {
  let provider: Awaited<ReturnType<typeof startProvider>>;
  let service: Service;
  let anybody: ApiClient;
  let signInUrl: string;

  beforeAll(async () => {
    const port = await freePort();
    provider = await startProvider(`http://127.0.0.1:${port}`, accounts);
    const env = { ...provider.env, ECONOMIZER_OIDC_ROLES: '', ECONOMIZER_OIDC_GROUPS: JSON.stringify(groups) };
    service = await startService('embedded', { port, env });
    anybody = new ApiClient(service.url);
    signInUrl = (await anybody.call(describeDashboard, {})).signInUrl!;
  });
  afterAll(() => Promise.all([service.stop(), provider.stop()]));

  async function onDashboard(name: string) {
    const { code, error } = await new Visitor().signIn(signInUrl, name);
    if (!code) throw new Error(error);
    const api = new ApiClient(service.url, (await anybody.call(startSession, { body: { code } })).token);
    return { api, ...(await api.call(whoAmI, {})) };
  }
  const refused = (call: Promise<unknown>) => expect(call).rejects.toMatchObject({ status: 401 });

  it('gives each person one actor of their own, and the rights of their first group rule', async () => {
    const names = ['developer', 'developer', 'operator', 'contractor'];
    const [first, again, operator, contractor] = (await Promise.all(names.map(onDashboard))).map(({ grant }) => grant);
    const actor = expect.stringMatching(/^p-[0-9a-f]{16}$/);
    expect(first).toEqual({ actor, roles: ['adapter', 'viewer'], repos: ['*'], trusted: false });
    expect(again).toEqual(first);
    expect(operator).toEqual({ actor, roles: ['admin'], repos: ['*'], trusted: false });
    expect(contractor).toEqual({ actor, roles: ['adapter'], repos: groups[1].repos, trusted: false, team: 'shop' });
    expect(new Set([first, operator, contractor].map((grant) => grant.actor)).size).toBe(3);
    await expect(onDashboard('guest')).rejects.toThrow('You are in no group that may use Economizer');
  });

  it('refuses a person whose groups the provider left out for being too many', async () => {
    await expect(onDashboard('joiner')).rejects.toThrow('group overage');
  });

  it('signs a terminal in with nothing but a pasted code, and out again', async () => {
    const env = { HOME: scratchFolder() };
    const child = spawn(process.execPath, [cliPath, 'login', `${new URL(service.url).host}/`], {
      env: cleanEnvironment(env),
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const link = await until('login shows its link', () => /(http\S+)\s+Paste/.exec(output)?.[1]);
    child.stdin.write(`  ${(await new Visitor().signIn(link, 'operator')).shown} \r\n`);
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(output).toMatch(/Signed in to http\S+ as p-\w+ \(admin\)/);

    const file = join(env.HOME, '.economizer/login.json');
    const { token } = JSON.parse(readFileSync(file, 'utf8'));
    expect([statSync(file).mode & 0o777, output.includes(token)]).toEqual([0o600, false]);
    expect((await economizerJson(['token', 'list'], { env })).tokens).not.toEqual([]);
    expect((await economizer(['logout'], { env })).stdout).toContain('Signed out');
    expect(existsSync(file)).toBe(false);
    await refused(new ApiClient(service.url, token).call(whoAmI, {}));
  });

  it("takes a terminal's code once, and only from the terminal that asked", async () => {
    const { shown: code } = await new Visitor().signIn(`${signInUrl}?challenge=${hash('sha256', 'mine')}`, 'developer');
    await refused(anybody.call(startSession, { body: { code } }));
    await refused(anybody.call(logIn, { body: { code, verifier: 'another' } }));
    const tries = await Promise.allSettled(
      [1, 2, 3].map(() => anybody.call(logIn, { body: { code, verifier: 'mine' } })),
    );
    expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  });

  it('finishes a sign-in only in the browser that began it', async () => {
    const [own, other] = [new Visitor(), new Visitor()];
    const callback = await own.untilCallback(signInUrl, 'developer');
    expect((await new Visitor().finish(callback)).error).toContain('in another browser');
    await other.untilCallback(signInUrl, 'contractor');
    expect((await other.finish(callback)).error).toContain('"state"');
    expect((await own.finish(callback)).code).toBeDefined();
    expect((await own.finish(callback)).code).toBeUndefined();
  });

  it('ends a session at sign-out, and all of them once a sign-in shows other groups', async () => {
    const [left, kept] = [await onDashboard('mover'), await onDashboard('mover')];
    expect(await left.api.call(endSession, {})).toEqual({ revoked: true });
    await refused(left.api.call(whoAmI, {}));
    expect((await kept.api.call(whoAmI, {})).grant.roles).toEqual(['admin']);

    provider.setAccounts({ ...accounts, mover: { email: 'renamed@example.com', groups: ['engineering'] } });
    const moved = await onDashboard('mover');
    expect(moved.grant).toMatchObject({ actor: kept.grant.actor, roles: ['adapter', 'viewer'] });
    await refused(kept.api.call(whoAmI, {}));

    provider.setAccounts({ ...accounts, mover: {} });
    await expect(onDashboard('mover')).rejects.toThrow('no group');
    await refused(moved.api.call(whoAmI, {}));
  });

  it("lets an admin find a person's actor, revoke it and erase it, and stores no name", async () => {
    const { api, grant } = await onDashboard('leaver');
    const { code: unused } = await new Visitor().signIn(signInUrl, 'leaver');
    const { people } = await economizerJson(['person', 'LEAVER@example.com', '--revoke'], { env: service.env });
    expect(people).toMatchObject([{ actor: grant.actor, tokens: [{ grant }] }]);
    await refused(api.call(whoAmI, {}));
    await refused(anybody.call(startSession, { body: { code: unused! } }));

    const stored = await service.api.call(exportData, {});
    expect(stored).toContain('"shelf":"people"');
    expect(stored + service.logs().join()).not.toMatch(/leaver|example\.com|contractor|eco_/i);

    const back = await onDashboard('leaver');
    await service.api.call(erase, { body: { actor: grant.actor } });
    await refused(back.api.call(whoAmI, {}));
    expect(await service.api.call(findPerson, { body: { name: 'leaver@example.com' } })).toEqual({ people: [] });
    expect((await onDashboard('leaver')).grant.actor).not.toBe(grant.actor);
  });
});
