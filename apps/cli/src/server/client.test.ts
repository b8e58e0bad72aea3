import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ApiClient } from '@economizer/network/api-client';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { exportTotals } from '@economizer/contracts/api/savings';
import { clientOf } from './client';

let answer: RequestListener;
let url: string;
const server = createServer((request, response) => answer(request, response));

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => server.close().closeAllConnections());

describe.each([
  ['node:http', () => clientOf(url)],
  ['fetch', () => new ApiClient(url)],
])('a client on %s', (_, client) => {
  const csv = () => client().call(exportTotals, { query: { by: 'team' } });

  it("keeps a CSV file's byte-order mark", async () => {
    answer = (_, response) => response.end('\uFEFFteam\r\nMünchen\r\n');
    expect(await csv()).toBe('\uFEFFteam\r\nMünchen\r\n');
  });

  it.each([200, 502])("says that a proxy's page with status %i is not the api's", async (status) => {
    answer = (_, response) => response.writeHead(status).end('<html>Sign in</html>');
    const message = `${url} answered ${status}, and not as Economizer's api does.`;
    await expect(client().call(whoAmI, {})).rejects.toMatchObject({ status, message });
  });

  it('fails on an answer that breaks off', async () => {
    answer = (_, response) => response.write('team\r\n', () => response.destroy());
    await expect(csv()).rejects.toThrow();
  });

  it('gives up when told to', async () => {
    const waiting = new AbortController();
    answer = () => waiting.abort();
    await expect(client().call(whoAmI, {}, waiting.signal)).rejects.toMatchObject({ status: undefined });
  });
});

it('names a fault of TLS, which starting a server would not mend', async () => {
  const failure = clientOf(url.replace('http', 'https')).call(whoAmI, {});
  await expect(failure).rejects.toThrow(/No secure connection .*SSL/s);
});
