import { issueToken, listTokens, revokeIssued, revokeToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { createSignInCode, startSession } from '@economizer/contracts/api/dashboard';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { economizer, economizerJson } from '../harness/cli';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';

type Held = { token: string };

let service: Service;
beforeAll(async () => (service = await startService('embedded')));
afterAll(() => service.stop());

const as = ({ token }: Held) => new ApiClient(service.url, token);
const issue = (by: Held, body: object = {}) => as(by).call(issueToken, { body });
const issueAdmin = (by: Held, body: object = {}) => issue(by, { roles: ['admin'], ...body });
const codeOf = (by: Held) => as(by).call(createSignInCode, {});
const trade = (body: { code: string }) => new ApiClient(service.url).call(startSession, { body });
const signIn = async (by: Held) => trade(await codeOf(by));
const works = (...held: Held[]) =>
  Promise.all(
    held.map((each) =>
      as(each)
        .call(whoAmI, {})
        .then(
          () => 200,
          ({ status }) => status,
        ),
    ),
  );
const idsOf = (tokens: { id: string }[]) => tokens.map(({ id }) => id);
const issuedBy = async (name: string) =>
  idsOf((await service.api.call(listTokens, { query: { issuedBy: name } })).tokens);
const token = (...args: string[]) => economizer(['token', ...args], { env: service.env });

describe('revoking an admin', () => {
  it('ends its browsers and codes, and names the tokens that stay valid', async () => {
    const admin = await issueAdmin(service);
    const [fleet, browser, code] = [await issue(admin), await signIn(admin), await codeOf(admin)];
    const renewed = await signIn(browser);
    expect(await works(admin, browser, renewed, fleet)).toEqual([200, 200, 200, 200]);

    const { stdout } = await token('revoke', admin.id);
    expect(stdout).toMatch(new RegExp(`stay valid:.*${fleet.id}.*revoke --issued-by ${admin.id}`, 's'));
    expect(await works(admin, browser, renewed, fleet)).toEqual([401, 401, 401, 200]);
    await expect(trade(code)).rejects.toMatchObject({ status: 401 });
  });

  it('with --cascade ends all that came from it, also through a token that is gone, and nothing else', async () => {
    const [leaked, bystander] = [await issueAdmin(service), await issue(service)];
    const between = await issueAdmin(await signIn(leaked));
    const hidden = await issueAdmin(between, { actor: bystander.grant.actor });
    await as(hidden).call(revokeToken, { params: { id: between.id }, query: {} });
    expect(await issuedBy(leaked.id)).toEqual([expect.stringMatching(/^session-/), hidden.id]);
    expect(await issuedBy(leaked.grant.actor)).toEqual(await issuedBy(leaked.id.toUpperCase()));

    expect((await token('revoke', leaked.id, '--cascade')).stdout).toMatch(new RegExp(`with it:.*${hidden.id}`, 's'));
    expect(await works(leaked, hidden, bystander)).toEqual([401, 401, 200]);
  });

  it('leaves nothing to a holder who goes on issuing meanwhile', async () => {
    const leaked = await issueAdmin(service);
    const held: Held[] = [];
    const keepIssuing = async (from: Held): Promise<unknown> => {
      const next = await issueAdmin(from);
      held.push(next);
      return keepIssuing(next);
    };
    const lines = Promise.allSettled(Array.from({ length: 8 }, () => keepIssuing(leaked)));
    await until('some are issued', () => held.length > 16);
    await service.api.call(revokeToken, { params: { id: leaked.id }, query: { cascade: 'true' } });
    expect(await issuedBy(leaked.id)).toEqual([]);
    expect(await lines).toMatchObject(Array(8).fill({ reason: { status: 401 } }));
    expect(new Set(await works(...held))).toEqual(new Set([401]));
  });
});

it('lets no browser outlast the token that signed it in', async () => {
  const admin = await issueAdmin(service, { days: 0.1 });
  expect((await signIn(await signIn(admin))).expiresAt).toBe(admin.expiresAt);
});

it('revokes nothing on an order that is incomplete or misspelt', async () => {
  const admin = await issueAdmin(service);
  const fleet = await issue(admin);
  const { adminToken } = await service.api.call(listTokens, { query: {} });
  for (const [complaint, ...args] of [
    ['Give either'],
    ['Give either', admin.id, '--issued-by', admin.id],
    ['Give either', admin.id, '--cascade', '--since', '2026-01-31'],
    ['must be a day or a time', '--issued-by', admin.id, '--since', '31.01.2026'],
    ['No valid token came from', '--issued-by', admin.id.slice(0, -1)],
    ['Replace ECONOMIZER_ADMIN_TOKEN', adminToken!, '--cascade'],
  ])
    expect(await token('revoke', ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(complaint) });
  await expect(service.api.call(revokeIssued, {} as never)).rejects.toMatchObject({ status: 400 });
  expect(await works(admin, fleet)).toEqual([200, 200]);
});

it("replacing the admin token ends its browsers, keeps the fleet's tokens, and lets later ones be revoked", async () => {
  const fleet = await issue(service);
  await until('the clock has moved on', () => Date.now() > fleet.issuedAt);
  const leakedAt = new Date().toISOString();
  const [planted, browser, code] = [await issueAdmin(service), await signIn(service), await codeOf(service)];
  const former = (await service.api.call(listTokens, { query: {} })).adminToken!;

  await service.pause();
  await service.resume();
  expect(await works(browser)).toEqual([200]);

  await service.stop();
  service = await startService('embedded', { dataFolder: service.dataFolder });
  expect(await works(browser, fleet, planted)).toEqual([401, 200, 200]);
  await expect(trade(code)).rejects.toMatchObject({ status: 401 });
  expect((await token('list')).stdout).toMatch(new RegExp(`${planted.id}.*admin \\(${former}\\)`));

  const fresh = await issue(service);
  const revoked = await economizerJson(['token', 'revoke', '--issued-by', former, '--since', leakedAt], service);
  expect(idsOf(revoked.tokens)).toEqual([planted.id]);
  expect(await works(planted, fleet, fresh)).toEqual([401, 200, 200]);
});
