import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetched, pythonWithMinifier } from './inputs';

const script = join(__dirname, 'peer.py');

function python(task: string, option: string, input: unknown): unknown {
  const options = { input: JSON.stringify(input), maxBuffer: 2 ** 30, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync(pythonWithMinifier(), [script, task, option], options));
}

export type PeerOptions = 'layout' | 'defaults' | 'globals' | 'unhoisted';

/** python-minifier, always with docstrings removed. */
export function pythonMinifier(texts: string[], options: PeerOptions): { texts: string[]; cpuSeconds: number } {
  return python('minify', options, texts) as { texts: string[]; cpuSeconds: number };
}

/** python-minifier's output, which takes minutes and is kept for as long as the texts and the script stay the same. */
export function minifiedByPeer(texts: string[], options: PeerOptions): string[] {
  const hash = createHash('sha256').update(readFileSync(script)).update(JSON.stringify(texts)).digest('hex');
  const folder = fetched(`python-minifier 3.2.0 ${options} ${hash.slice(0, 16)}`, (_, target) => {
    writeFileSync(join(target, 'texts.json'), JSON.stringify(pythonMinifier(texts, options).texts));
  });
  return JSON.parse(readFileSync(join(folder, 'texts.json'), 'utf8')) as string[];
}

/** For each group, whether Python's own `ast` of each later text equals that of the first. */
export function samePythonTrees(
  groups: string[][],
  aside: 'nothing' | 'docstrings' | 'docstrings and imports',
): boolean[][] {
  return python('same-trees', aside, groups) as boolean[][];
}
