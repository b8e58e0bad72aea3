import { join } from 'node:path';
import { economizer } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { type Service, startService } from '../harness/service';
import { folderWith } from '../harness/transcripts';

let service: Service;
beforeAll(async () => void (service = await startService('embedded')));
afterAll(() => service.stop());

/** The command's only output is one line that names the fix. */
async function expectFailure(args: string[], env: Record<string, string>, message: string) {
  const { code, stdout, stderr } = await economizer(args, { env });
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 1,
    stdout: '',
    lines: [expect.stringContaining(message)],
  });
}

describe('a server that cannot start says why', () => {
  it('on a taken port', () => {
    const { port } = new URL(service.url);
    return expectFailure(['serve', '--port', port], {}, `Port ${port} is taken.`);
  });

  it("on another server's folder", () =>
    expectFailure(
      ['serve', '--port', '0', '--data', join(service.dataFolder, 'data')],
      {},
      'Another Economizer server',
    ));

  it('on a file in place of a folder', () => {
    const file = join(folderWith({ 'notes.txt': 'text' }), 'notes.txt');
    return expectFailure(['serve', '--port', '0', '--data', file], {}, `${file} is no folder`);
  });
});

describe('a report that cannot be had says why', () => {
  it.each([
    [{ ECONOMIZER_TOKEN: 'wrong' }, 'The token is unknown'],
    [{ ECONOMIZER_TOKEN: 'cut…' }, 'Copy it again'],
    [{ ECONOMIZER_URL: 'localhost:7420' }, 'must begin with http://'],
  ])('with %j', (env, message) => expectFailure(['policy'], { ...service.env, ...env }, message));

  it('with no server', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    await expectFailure(['policy'], { ECONOMIZER_URL: url }, `No Economizer server answers at ${url}.`);
  });
});

it('serves an unknown repository and agent a valid policy, also with the optional parameters left blank', async () => {
  const response = await fetch(`${service.url}/v1/policy?repo=a/b&agent=own&mode=headless&environment=&workload=`, {
    headers: { authorization: `Bearer ${service.token}` },
  });
  const { version, ...policy } = (await response.json()) as any;
  expect(policy).toMatchObject({ skills: [], maskedTools: [], turnBudget: null });
  expect(response.headers.get('etag')).toBe(`"${version}"`);
});
