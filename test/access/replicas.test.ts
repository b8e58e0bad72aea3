import { issueToken, listTokens, revokeToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { createSignInCode, startSession } from '@economizer/contracts/api/dashboard';
import { type Cluster, startCluster } from '../../scripts/cluster/services';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';
import { until } from '../harness/until';

const admin = 'the-admin-token-of-this-test';

describeWith(clusterPrograms, 'two api replicas', () => {
  let servers: Awaited<ReturnType<typeof startServers>>;
  let cluster: Cluster;
  let urls: string[];

  beforeAll(async () => {
    servers = await startServers(scratchFolder());
    const env = { ...servers.env, ECONOMIZER_ADMIN_TOKEN: admin, ECONOMIZER_SWEEP_SECONDS: '1' };
    cluster = await startCluster({ env, replicas: 2, services: ['api'] });
    urls = cluster.of('api').map(({ url }) => url);
  }, 180_000);
  afterAll(async () => {
    await cluster?.stop();
    await servers?.stop();
  });

  const lookUp = async (url: string, token: string) => {
    const headers = { authorization: `Bearer ${token}` };
    return (await fetch(`${url}/v1/policy?repo=example.com/shop&agent=pi&mode=headless`, { headers })).status;
  };

  it('trade a sign-in code once between them', async () => {
    const body = await new ApiClient(urls[0], admin).call(createSignInCode, {});
    const trades = await Promise.allSettled(urls.map((url) => new ApiClient(url).call(startSession, { body })));
    expect(trades.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  it('let no token through that one issues while the other revokes its line', async () => {
    const [one, other] = urls;
    const api = new ApiClient(one, admin);
    const body = { roles: ['admin' as const] };
    const leaked = await api.call(issueToken, { body });
    let issued = 0;
    const keepIssuing = async ({ token }: { token: string }): Promise<unknown> =>
      keepIssuing(await new ApiClient(other, token).call(issueToken, { body }).finally(() => issued++));
    const lines = Promise.allSettled(Array.from({ length: 4 }, () => keepIssuing(leaked)));
    await until('some are issued', () => issued > 8);
    await api.call(revokeToken, { params: { id: leaked.id }, query: { cascade: 'true' } });
    expect(await lines).toMatchObject(Array(4).fill({ reason: { status: 401 } }));
    expect((await api.call(listTokens, { query: { issuedBy: leaked.id } })).tokens).toEqual([]);
  });

  it.each(['up', 'down'])('both refuse a token that one of them revoked while NATS is %s', async (nats) => {
    const [one, other] = urls;
    const api = new ApiClient(one, admin);
    const { id, token } = await api.call(issueToken, { body: {} });
    // From then on both answer it from memory, ahead of the router.
    for (const url of urls) await until('the token is accepted', async () => (await lookUp(url, token)) === 200);
    if (nats === 'down') await servers.nats.kill();
    await api.call(revokeToken, { params: { id } });
    expect(await lookUp(one, token)).toBe(401);
    await until('the other replica refuses it', async () => (await lookUp(other, token)) === 401);
    expect(await lookUp(other, admin)).toBe(200);
  });

  it('tell Prometheus how many servers are away', async () => {
    const away = (count: number) =>
      until(`${count} are reported`, async () =>
        (await (await fetch(`${urls[0]}/metrics`)).text()).includes(`\neconomizer_unreachable_servers ${count}\n`),
      );
    await servers.nats.start();
    await away(0);
    await servers.mongodb.kill();
    await away(1);
    await servers.redis.kill();
    await away(2);
  });
});
