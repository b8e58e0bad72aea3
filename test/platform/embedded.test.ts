import { statSync } from 'node:fs';
import { join } from 'node:path';
import { open } from 'lmdb';
import { storageFormat } from '@economizer/contracts/events';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { projectRoot } from '../harness/cli';
import { Daemon } from '../../scripts/cluster/daemon';
import { scratchFolder } from '../harness/scratch';
import { platformContract } from './contract/platform';
import { range } from './contract/samples';

describe('the embedded platform', () => {
  let platform: Platform;
  beforeAll(async () => (platform = await openPlatform({ dataFolder: scratchFolder() })));
  afterAll(() => platform.close());
  platformContract(() => platform);
});

describe('a data folder', () => {
  it('serves one process at a time, and keeps every acknowledged write across kill -9', async () => {
    const dataFolder = scratchFolder();
    const writer = new Daemon({
      name: 'writer',
      command: [process.execPath, '--import=tsx', join(__dirname, 'writer.ts'), dataFolder],
      cwd: projectRoot,
      started: /^stored \d*00$/,
    });
    for (let round = 0; round < 2; round++) {
      await writer.start();
      const refusal = await openPlatform({ dataFolder }).catch((error: Error) => error.message);
      await writer.kill();
      expect(refusal).toContain(`(process ${writer.pid}) uses ${dataFolder}`);
      const acknowledged = Number(writer.output.at(-1)?.split(' ')[1]);
      const platform = await openPlatform({ dataFolder });
      const stored = await platform.events.read('stream', 0, acknowledged);
      await platform.close();
      expect(stored.map(({ seq }) => seq)).toEqual(range(acknowledged));
    }
  });

  it('is readable by its owner alone', async () => {
    const dataFolder = join(scratchFolder(), 'new', 'data');
    await (await openPlatform({ dataFolder })).close();
    expect([dataFolder, join(dataFolder, 'economizer.mdb')].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  });

  it('is refused, and left as it is, when a newer release wrote it', async () => {
    const dataFolder = scratchFolder();
    const root = open(join(dataFolder, 'economizer.mdb'), { noSubdir: true });
    await root.openDB({ name: 'meta', encoding: 'json' }).put('storageFormat', storageFormat + 1);
    await root.close();
    for (let attempt = 0; attempt < 2; attempt++)
      await expect(openPlatform({ dataFolder })).rejects.toThrow('Upgrade Economizer');
  });
});
