import { cpSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { open } from 'lmdb';
import { damageOf } from '@economizer/platform/embedded/data-file';
import { openPlatform } from '@economizer/platform/open';
import { scratchFolder } from '../harness/scratch';
import { event, range } from './contract/samples';

const fileIn = (folder: string) => join(folder, 'economizer.mdb');

describe('a damaged data file', () => {
  const whole = scratchFolder();
  beforeAll(async () => {
    const platform = await openPlatform({ dataFolder: whole });
    const events = range(300).map((seq) => event(seq, { event: { text: 'x'.repeat(seq * 30) } }));
    await platform.events.append('stream', events);
    await platform.close();
  });

  it.each<[string, (file: string) => void]>([
    ['is empty', (file) => truncateSync(file, 0)],
    ['has been cut short, to 100 bytes', (file) => truncateSync(file, 100)],
    ['has been cut short, to 4096 bytes', (file) => truncateSync(file, 4096)],
    ['has been cut short', (file) => truncateSync(file, statSync(file).size >> 1)],
    ['has been cut short', (file) => truncateSync(file, statSync(file).size - 1)],
    ['is no Economizer database', (file) => writeFileSync(file, Buffer.alloc(statSync(file).size))],
  ])('is refused and left alone where it %s (%#)', async (cause, damage) => {
    const dataFolder = scratchFolder();
    cpSync(whole, dataFolder, { recursive: true });
    damage(fileIn(dataFolder));
    const before = readFileSync(fileIn(dataFolder));
    await expect(openPlatform({ dataFolder })).rejects.toThrow(`${fileIn(dataFolder)} ${cause}`);
    expect(readFileSync(fileIn(dataFolder)).equals(before)).toBe(true);
  });
});

it('takes a whole file that ends before its last page, and refuses it once a value has lost its end', async () => {
  const file = fileIn(scratchFolder());
  const root = open(file, { noSubdir: true, noSync: true, overlappingSync: false });
  const table = root.openDB({ name: 'table' });
  let shortFiles = 0;
  for (const round of range(20)) {
    root.transactionSync(() => {
      for (const key of range(100)) table.putSync(`kept ${round} ${key}`, 'x'.repeat(key * 50));
      for (const key of range(200 * round)) table.putSync(key, 'x'.repeat(900));
      for (const key of range(200 * round)) table.removeSync(key);
    });
    const { lastPageNumber, pageSize } = root.getStats() as any;
    if (statSync(file).size < (lastPageNumber + 1) * pageSize) shortFiles++;
    expect(damageOf(file)).toBeUndefined();
  }
  expect(shortFiles).toBeGreaterThan(0);

  // The trees' own pages reuse freed ones, so only the large value lies at the end.
  table.putSync('large', 'x'.repeat(20_000_000));
  await root.close();
  truncateSync(file, statSync(file).size - 1_000_000);
  expect(damageOf(file)).toContain('cut short');
});
