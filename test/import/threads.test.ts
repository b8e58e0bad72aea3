import { once } from 'node:events';
import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { batchesOf } from '@economizer/traces/batches';
import { readHistory } from '@economizer/traces/history/history';
import { readSources } from '@economizer/traces/history/source';
import { economizerJson, projectRoot } from '../harness/cli';
import { claudeTask, folderWith, sameRunInEveryFormat } from '../harness/transcripts';

it('a helper thread reads the files that are left as the main thread would', async () => {
  const files = { 'taken.json': {}, ...sameRunInEveryFormat(), 'notes.json': {}, 'opencode.db': 'no database' };
  const folder = folderWith(files);
  const queue = Object.keys(files).map((name, at) => ({ path: join(folder, name), at }));
  const taken = new Int32Array(new SharedArrayBuffer(4)).fill(1);
  const { port1, port2: port } = new MessageChannel();
  const options = { workerData: { queue, taken, port }, transferList: [port] };
  await once(new Worker(join(projectRoot, 'dist/reading-thread.js'), options), 'exit');

  for (const { path, at } of queue.slice(1)) {
    expect(JSON.parse(receiveMessageOnPort(port1)?.message)).toEqual({ at, contents: readSources(path) });
  }
  expect(receiveMessageOnPort(port1)).toBeUndefined();
});

describe('a history large enough for several threads', () => {
  const padding = { type: 'file-history-snapshot', snapshot: 'x'.repeat(1e6) };
  let folder: string;
  beforeAll(() => {
    const files = Array.from({ length: 40 }, (_, at) => [`${at}.jsonl`, [...claudeTask(`s${at}`, 10 * at), padding]]);
    folder = folderWith(Object.fromEntries(files));
  });

  it('gives the same batches as one thread does', async () => {
    const { batches, tasks } = await economizerJson(['import', '--dry-run', folder]);
    expect(tasks).toBe(40);
    expect(batches).toEqual(readHistory([folder]).repos.flatMap(({ repo, tasks }) => batchesOf(repo, tasks)));
  });

  it('is read whole where the helpers fail', async () => {
    // A thread may not change the folder. The main one stays until it has heard of that.
    const preload = "process.chdir('.'); process.on('worker', (worker) => process.nextTick(() => worker.ref()));";
    const env = { NODE_OPTIONS: `--require "${join(folderWith({ 'preload.cjs': preload }), 'preload.cjs')}"` };
    expect(await economizerJson(['import', '--dry-run', folder], { env })).toMatchObject({ tasks: 40 });
  });
});
