import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiClient } from '@economizer/network/api-client';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { startService } from '../harness/service';

it.each([
  ['skills aprove 3f9a', "unknown command 'aprove'. `economizer skills` has: list, queue,"],
  ['token revok', "unknown command 'revok'"],
  ['config capture --none github.com/acme/*', 'Give either patterns or --none.'],
])('names the mistake in `%s`', async (line, complaint) => {
  expect(await economizer(line.split(' '))).toMatchObject({ code: 1, stderr: expect.stringContaining(complaint) });
});

it('makes a new admin token where its file was emptied', async () => {
  const dataFolder = scratchFolder();
  const service = await startService('embedded', { dataFolder, env: { ECONOMIZER_ADMIN_TOKEN: '' } });
  try {
    const file = join(dataFolder, 'data/admin-token');
    await service.pause();
    writeFileSync(file, '\r\n');
    await service.resume();
    const { grant } = await new ApiClient(service.url, readFileSync(file, 'utf8').trim()).call(whoAmI, {});
    expect(grant.actor).toBe('admin');
  } finally {
    await service.stop();
  }
});
