import * as os from 'node:os';
import { inspect } from 'node:util';
import { MongoClient } from 'mongodb';
import { storageFormat } from '@economizer/contracts/events';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, type Servers, startServers } from '../../scripts/cluster/servers';
import { until } from '../harness/until';
import { platformContract } from './contract/platform';

describeWith(clusterPrograms, 'the cluster platform', () => {
  let servers: Servers;
  let platform: Platform;
  beforeAll(async () => {
    servers = await startServers(scratchFolder());
    platform = await openPlatform(servers.target);
  });
  afterAll(async () => {
    await platform?.close();
    await servers.stop();
  });

  platformContract(() => platform);

  it("erases an actor whose tasks' keys pass MongoDB's 16 MB for one answer", async () => {
    const { events } = platform;
    const count = 17_000;
    const keyOf = (seq: number) => String(seq).padStart(1_000, 'k');
    const task = (seq: number, actor: string, key: string) => ({ seq, at: 1, actor, key, event: { type: 'private' } });
    const own = Array.from({ length: count }, (_, index) => task(index + 1, 'busy', keyOf(index + 1)));
    await events.append('busy', [...own, task(count + 1, 'ci', keyOf(count)), task(count + 2, 'ci', 'another')]);
    expect(await events.blank({ actor: 'busy' })).toEqual(['busy']);
    const left = (await events.read<any>('busy', 0, count + 2)).filter(({ event }) => event.type === 'private');
    expect(left.map(({ key }) => key)).toEqual(['another']);
  });

  it('refuses a database that a newer release wrote, and leaves it as it is', async () => {
    const mongodbUrl = `${servers.target.mongodbUrl}-newer`;
    const client = new MongoClient(mongodbUrl, { runtimeAdapters: { os } });
    await client
      .db()
      .collection<any>('meta')
      .insertOne({ _id: 'storageFormat', value: storageFormat + 1 });
    await client.close();
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(openPlatform({ ...servers.target, mongodbUrl })).rejects.toThrow('Upgrade Economizer');
    }
  });

  it.each([
    ['natsUrl', 'nats://user:hunter2/@host', 'ECONOMIZER_NATS_URL'],
    ['mongodbUrl', 'mongodb://user:hunter2@@host', 'ECONOMIZER_MONGODB_URL'],
    ['redisUrl', 'redis://user:hunter2#@host', 'ECONOMIZER_REDIS_URL'],
    ['redisUrl', 'user:hunter2@host', 'ECONOMIZER_REDIS_URL'],
  ])('names the variable, and not the password, when %s is %s', async (name, url, variable) => {
    const refusal = inspect(await openPlatform({ ...servers.target, [name]: url }).catch((error) => error));
    expect(refusal).toContain(`${variable} must be a URL`);
    expect(refusal).not.toContain('hunter2');
  });

  it('says that a password is wrong without quoting it', async () => {
    const withPassword = (url: string) => url.replace('//', '//nobody:hunter2@');
    const { mongodbUrl, redisUrl } = servers.target;
    const failures = [
      await openPlatform({ ...servers.target, mongodbUrl: withPassword(mongodbUrl) }).catch((error) => error),
    ];
    const other = await openPlatform({ ...servers.target, redisUrl: withPassword(redisUrl) }, (error) =>
      failures.push(error),
    );
    await until('Redis has refused', () => failures.length > 1).finally(() => other.close());
    expect(failures.map(String)).toEqual([
      expect.stringContaining('Authentication failed'),
      expect.stringContaining('WRONGPASS'),
    ]);
    expect(inspect(failures, { depth: 9 })).not.toContain('hunter2');
  });

  it('uses the database "economizer" where the URL names none', async () => {
    await platform.documents.put('default', { key: 'k', revision: 1, value: 'found' });
    const other = await openPlatform({
      ...servers.target,
      mongodbUrl: servers.target.mongodbUrl.replace(/\w+$/, '?w=1'),
    });
    const document = await other.documents.get('default', 'k');
    await other.close();
    expect(document?.value).toBe('found');
  });
});
