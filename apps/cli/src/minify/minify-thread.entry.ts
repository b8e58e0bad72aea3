import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import type { Minified, Names, TokenReport } from '@economizer/minify/api';
import { minify } from '@economizer/minify/view/minify';
import { minifyWithReport } from '@economizer/minify/view/report';
import { type FileResult, notUtf8, type WorkerInput } from './folder';

async function work({ folder, out, counts, options, paths, next }: WorkerInput): Promise<FileResult[]> {
  const results: FileResult[] = [];
  for (let path; (path = paths[Atomics.add(next, 0, 1)]) !== undefined;) {
    const bytes = readFileSync(join(folder, path));
    const file = isUtf8(bytes) ? { path, text: bytes.toString() } : undefined;
    const minified: (Minified & Names & { tokens?: TokenReport }) | undefined =
      file && (await (counts ? minifyWithReport : minify)(file, options));
    const text = minified && minified.text + minified.table;
    if (out) {
      mkdirSync(dirname(join(out, path)), { recursive: true });
      writeFileSync(join(out, path), text ?? bytes);
    }
    const characters = { before: file?.text.length ?? bytes.length, after: (text ?? bytes).length };
    results.push({ path, characters, note: minified ? minified.note : notUtf8, tokens: minified?.tokens });
  }
  return results;
}

void work(workerData as WorkerInput).then((results) => parentPort?.postMessage(results));
