import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { erase, exportData } from '@economizer/contracts/api/data';
import { count } from '@economizer/format/figures';
import { untilLearned } from '../import/send';
import { dataFolderOf, serverBundle } from '../serve/serve';
import { connect } from '../server/connect';
import { type JsonOption, type RepoOptions, report } from '../terminal/report';

interface EraseOptions extends RepoOptions {
  actor?: string;
}

export async function exportTo(file: string, options: JsonOption): Promise<void> {
  const { body } = await connect().open(exportData, {});
  // A download that breaks off must not replace the last good backup.
  const partial = `${file}.partial`;
  try {
    await pipeline(body ?? [], createGzip(), createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  report(options, { file, bytes: (await stat(file)).size }, ({ bytes }) => `Wrote ${count(bytes)} bytes to ${file}.`);
}

export async function importFrom(file: string, options: JsonOption & { data?: string }): Promise<void> {
  const imported = await serverBundle().importArchive(dataFolderOf(options), process.env, linesOf(file));
  report(
    options,
    imported,
    ({ events }) => `Imported ${count(events)} events. Start the service: it learns the policies from them.`,
  );
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const input = createGunzip();
  // A failure destroys `input`, and so reaches its reader.
  pipeline(file === '-' ? process.stdin : createReadStream(file), input).catch(() => undefined);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } catch (cause) {
    throw new Error(`${file} is no whole, gzipped export: ${(cause as Error).message}.`, { cause });
  }
}

export async function eraseData({ repo, actor, json }: EraseOptions): Promise<void> {
  const api = connect();
  const { repos } = await api.call(erase, { body: { repo, actor } });
  for (const each of repos) await untilLearned(api, each.repo, each.head);
  report({ json }, { repos: repos.map((each) => each.repo) }, () =>
    repos.length > 0
      ? `Erased. Repositories learned again: ${count(repos.length)}.`
      : `No task of ${repo ?? actor ?? ''} is recorded.`,
  );
}
