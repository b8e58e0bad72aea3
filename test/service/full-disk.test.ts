import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportOutcome, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { taskIdOf } from '@economizer/contracts/hash';
import { ApiClient } from '@economizer/network/api-client';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { untilReady } from '../../scripts/cluster/services';
import { itOnOwnDisk } from '../agents/suite/full-disk';
import { request, taskPart, teach } from '../harness/batches';
import { cliPath, economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

const [repo, token] = ['example.com/acme/shop', 'test_0123456789abcdef0123456789abcdef'];
const daemons: Daemon[] = [];
afterEach(() => Promise.all(daemons.splice(0).map((each) => each.kill())));

/** A small disk in a mount namespace, and a server whose home and data are on it. */
async function serverOnSmallDisk(size = '4m') {
  const [disk, port] = [scratchFolder(), await freePort()];
  const mount = `mount -t tmpfs -o size=${size} small "$0" && echo mounted && exec sleep 300`;
  const holder = new Daemon({
    name: 'disk',
    command: ['unshare', '-Urm', 'sh', '-c', mount, disk],
    started: /mounted/,
  });
  daemons.push(holder);
  await holder.start();
  const enter = ['nsenter', '-U', '-m', '--preserve-credentials', '-t', String(holder.pid)];
  const server = new Daemon({
    name: 'economizer serve',
    command: [...enter, process.execPath, cliPath, 'serve', '--port', String(port)],
    env: { HOME: disk, ECONOMIZER_ADMIN_TOKEN: token, ECONOMIZER_SWEEP_SECONDS: '0.2' },
    started: /is serving at/,
  });
  daemons.push(server);
  const filler = join(`/proc/${holder.pid}/root`, disk, 'filler');
  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(5 * 2 ** 20))).toThrow('ENOSPC');
  return { server, disk, url: `http://127.0.0.1:${port}`, fill, free: () => rmSync(filler) };
}

describe('the embedded server on a full disk', () => {
  itOnOwnDisk('names the disk, serves lookups, also after a restart, and recovers with nothing lost', async () => {
    const { server, url, fill, free } = await serverOnSmallDisk();
    const api = new ApiClient(url, token);
    const lookUp = () => api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'headless' } });
    await server.start();
    const first = taskPart();
    await teach(api, repo, [first]);
    const policy = await lookUp();

    fill();
    // Too large for the pages that are free within the file.
    const large = taskPart({ events: Array.from({ length: 3_000 }, () => request()) });
    const expectRefusal = async () => {
      const sending = api.call(sendEvents, { body: { v: 1, repo, parts: [large] } });
      await expect(sending).rejects.toMatchObject({ status: 503, message: expect.stringMatching(/disk .* is full/) });
      expect(await lookUp()).toEqual(policy);
      expect(await (await fetch(`${url}/readyz`)).text()).toContain('disk, which is full');
    };
    await expectRefusal();
    expect(server.output.join('\n')).toMatch(/disk .* is full/);
    const doctor = await economizer(['doctor'], { env: { ECONOMIZER_URL: url, ECONOMIZER_TOKEN: token, PATH: '' } });
    expect(doctor.stdout).toMatch(/^warning .*disk, which is full/m);
    await server.restart();
    await untilReady(url);
    await expectRefusal();

    free();
    await api.call(reportOutcome, { params: { id: taskIdOf(first.task) }, body: { success: false } });
    expect(await teach(api, repo, [large])).toMatchObject({ closed: 1 });
    expect(await api.call(getSavings, { query: {} })).toMatchObject({ tasks: 2, requests: 3_002 });
  });

  itOnOwnDisk('refuses to make a new store, and makes it once there is room', async () => {
    const { server, disk, fill, free } = await serverOnSmallDisk();
    fill();
    await expect(server.start()).rejects.toThrow(`The disk that holds ${disk}/.economizer/data is full.`);
    free();
    await server.start();
  });
});

itOnOwnDisk('does not take a disk that reports no size for a full one', async () => {
  const { server, url } = await serverOnSmallDisk('0');
  await server.start();
  await untilReady(url);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});
