import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { minify } from '@economizer/minify/view/minify';
import { tokenReport } from '@economizer/minify/view/report';
import { type FileResult, notUtf8, type Share } from './folder';

async function work({ folder, out, counts, options, paths, next }: Share): Promise<FileResult[]> {
  const results: FileResult[] = [];
  for (let path; (path = paths[Atomics.add(next, 0, 1)]) !== undefined;) {
    const bytes = readFileSync(join(folder, path));
    const file = isUtf8(bytes) ? { path, text: bytes.toString() } : undefined;
    const minified = file && (await minify(file, options));
    if (out) {
      mkdirSync(dirname(join(out, path)), { recursive: true });
      writeFileSync(join(out, path), minified ? minified.text + minified.table : bytes);
    }
    const tokens = file && counts ? await tokenReport(file, options) : undefined;
    results.push({ path, note: minified ? minified.note : notUtf8, tokens });
  }
  return results;
}

void work(workerData as Share).then((results) => parentPort?.postMessage(results));
