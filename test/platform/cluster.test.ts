import * as os from 'node:os';
import { MongoClient } from 'mongodb';
import { storageFormat } from '@economizer/contracts/events';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, type Servers, startServers } from '../harness/servers';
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
