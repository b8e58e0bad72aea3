import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SignJWT, UnsecuredJWT } from 'jose';
import { Service as Adapter } from '@economizer/adapter/service/service';
import { ApiClient } from '@economizer/network/api-client';
import { issueToken } from '@economizer/contracts/api/admin';
import { reportOutcome, whoAmI } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getTask } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import { request, taskPart, teach } from '../harness/batches';
import { economizerJson } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { part, runner } from '../skills/tasks';
import { newSigner, startIssuer } from './issuer';

const push = { repository: 'Acme/Shop', event_name: 'push', ref_protected: 'true' };
const repo = 'github.com/acme/shop';
const audienceIn = (key: string) => ({ repo: key, agent: 'claude-code', mode: 'headless' as const });
const pod = { iss: 'https://cluster.example', aud: 'pods', sub: 'system:serviceaccount:agents:fixer' };

describe('OIDC tokens of jobs', () => {
  let issuer: Awaited<ReturnType<typeof startIssuer>>;
  let cluster: Awaited<ReturnType<typeof newSigner>>;
  let service: Service;

  beforeAll(async () => {
    [issuer, cluster] = await Promise.all([startIssuer(push), newSigner()]);
    const rules = [
      { kind: 'github', issuer: issuer.url, host: 'github.com', repos: ['github.com/acme/*'], trusted: true },
      {
        kind: 'kubernetes',
        issuer: pod.iss,
        audience: 'pods',
        jwks: cluster.jwks,
        serviceAccount: 'agents/fixer',
        repos: [repo],
      },
    ];
    const port = await freePort();
    const env = { ECONOMIZER_PUBLIC_URL: `http://127.0.0.1:${port}/`, ECONOMIZER_OIDC_JOBS: JSON.stringify(rules) };
    service = await startService('embedded', { port, env });
    // A token that came before the keys would use up the one fetch in 5 s that the test of a new key needs.
    await until('the issuer has sent its keys', () => issuer.state.requests.includes('/keys'));
    // A round trip, during which the api reads them.
    await service.api.call(whoAmI, {});
  });
  afterAll(() => service.stop().then(issuer.stop));

  const as = (token: string) => new ApiClient(service.url, token);
  const signed = (claims: object = {}) => issuer.sign({ aud: service.url, ...push, ...claims });
  const job = async (claims: object = {}) => as(await signed(claims));
  const skillsOf = async (key: string) =>
    (await service.api.call(getPolicy, { query: audienceIn(key) })).skills.map(({ text }) => text);

  it('binds a token to its repository', async () => {
    const api = await job();
    expect((await api.call(whoAmI, {})).grant).toMatchObject({ roles: ['adapter'], repos: [repo], trusted: true });
    await teach(api, repo, [taskPart()]);
    await expect(teach(api, `${repo}-2`, [taskPart()])).rejects.toMatchObject({ status: 403 });
    await expect(api.call(getPolicy, { query: audienceIn(`${repo}-2`) })).rejects.toMatchObject({ status: 403 });
  });

  it('refuses a token that is not for us, not in date, not ours to accept or not signed by its issuer', async () => {
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: issuer.url, aud: service.url, iat: now, exp: now + 300, ...push };
    const [{ kid, n }] = issuer.state.signer.jwks.keys;
    const [header, , signature] = (await signed({ event_name: 'pull_request' })).split('.');
    const tokens = {
      audience: signed({ aud: 'https://another.example' }),
      noAudience: signed({ aud: undefined }),
      otherRulesAudience: signed({ aud: 'pods' }),
      expired: signed({ iat: now - 600, exp: now - 60 }),
      endless: signed({ exp: undefined }),
      old: signed({ iat: now - 90_000 }),
      early: signed({ nbf: now + 600 }),
      owner: signed({ repository: 'acme-2/shop' }),
      issuer: signed({ iss: `${issuer.url}/other` }),
      otherIssuersKey: issuer.sign(pod),
      serviceAccount: cluster.sign({ ...pod, sub: `${pod.sub}-2` }),
      unsigned: new UnsecuredJWT(claims).encode(),
      symmetric: new SignJWT(claims).setProtectedHeader({ alg: 'HS256', kid }).sign(Buffer.from(n!)),
      altered: `${header}.${(await signed()).split('.')[1]}.${signature}`,
      garbage: 'a.b.c',
    };
    for (const [name, token] of Object.entries(tokens))
      expect([
        name,
        await as(await token)
          .call(whoAmI, {})
          .catch(({ status }) => status),
      ]).toEqual([name, 401]);
  });

  it("rests no skill on a pull request's traces, even beside an untrusted person's", async () => {
    const key = 'github.com/acme/skills';
    const tasks = (calls: typeof runner.stumbles) => Array.from({ length: 6 }, () => part(calls));
    const pullRequest = await job({ repository: 'acme/skills', event_name: 'pull_request' });
    await teach(pullRequest, key, tasks(runner.stumbles));
    await teach(as((await service.api.call(issueToken, { body: {} })).token), key, tasks(runner.stumbles));
    await teach(pullRequest, key, tasks(runner.stumbles));
    expect(await skillsOf(key)).toEqual([]);

    await teach(await job({ repository: 'acme/skills' }), key, tasks(runner.stumbles));
    expect(await skillsOf(key)).toEqual([runner.text]);
    await teach(pullRequest, key, tasks(runner.disproves));
    expect(await skillsOf(key)).toEqual([runner.text]);
  });

  it.each(['before', 'after'])("keeps a trusted job's task from a pull request that writes %s it", async (when) => {
    const [trusted, pullRequest] = [await job(), await job({ event_name: 'pull_request_target' })];
    const real = taskPart({ success: true });
    const params = { id: taskIdOf(real.task) };
    const meddle = async () => {
      const verdict = await pullRequest
        .call(reportOutcome, { params, body: { success: false } })
        .catch((error) => error);
      expect(verdict.status).toBe(when === 'before' ? 'waiting' : 403);
      await teach(pullRequest, repo, [{ ...real, events: Array(9).fill(request(1e6)), success: false }]);
    };
    if (when === 'before') await meddle();
    await teach(trusted, repo, [real]);
    if (when === 'after') await meddle();
    const { task } = await service.api.call(getTask, { params });
    expect(task.actor).toEqual({ id: (await trusted.call(whoAmI, {})).grant.actor, trusted: true });
    expect(task).toMatchObject({ turnCount: 2, outcome: { success: true, source: 'reported' } });
  });

  it('verifies new tokens from memory, also while their issuer is away', async () => {
    const fetched = issuer.state.requests.length;
    issuer.state.isDown = true;
    try {
      for (let run = 0; run < 5; run++) await (await job()).call(getPolicy, { query: audienceIn(repo) });
      expect(issuer.state.requests).toHaveLength(fetched);
    } finally {
      issuer.state.isDown = false;
    }
  });

  it('has the adapter ask GitHub Actions once, and keep the batches of each kind of job apart', async () => {
    const env = {
      ...issuer.env,
      ECONOMIZER_URL: service.url,
      ECONOMIZER_HOME: scratchFolder(),
      GITHUB_EVENT_NAME: 'push',
    };
    const adapter = new Adapter(env);
    const [me, policy] = await Promise.all([adapter.me.fetch(), adapter.policyFor(audienceIn(repo)).fetch()]);
    expect([me?.grant.trusted, policy?.v]).toEqual([true, 1]);
    const receipt = await (await adapter.transport()).send(JSON.stringify({ v: 1, repo, parts: [taskPart()] }));
    expect(receipt).toMatchObject({ status: 'stored', closed: 1 });
    expect(issuer.state.requests.filter((path) => path === '/token')).toHaveLength(1);
    expect(new Adapter({ ...env, GITHUB_EVENT_NAME: 'pull_request' }).spoolFolder).not.toBe(adapter.spoolFolder);
    expect(await economizerJson(['policy', '--repo', repo], { env })).toMatchObject({ v: 1 });
  });

  it('has the adapter read its token file again for each request, and lose no batch to an expired token', async () => {
    const file = join(scratchFolder(), 'token');
    const adapter = new Adapter({
      ECONOMIZER_URL: service.url,
      ECONOMIZER_HOME: scratchFolder(),
      ECONOMIZER_TOKEN_FILE: file,
    });
    const send = async () => (await adapter.transport()).send(JSON.stringify({ v: 1, repo, parts: [taskPart()] }));
    await expect(send()).rejects.toThrow('ECONOMIZER_TOKEN_FILE cannot be read');
    writeFileSync(file, await cluster.sign({ ...pod, exp: 1 }));
    await expect(send()).rejects.toThrow('has expired');
    writeFileSync(file, `\uFEFF${await cluster.sign(pod)}\r\n`);
    expect(await send()).toMatchObject({ status: 'stored' });
  });

  it("takes an issuer's new key at once, and drops the tokens of a withdrawn one", async () => {
    const before = await job();
    await before.call(getPolicy, { query: audienceIn(repo) });
    issuer.state.signer = await newSigner();
    await (await job()).call(whoAmI, {});
    await expect(before.call(getPolicy, { query: audienceIn(repo) })).rejects.toMatchObject({ status: 401 });
  });
});
