import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pythonWithMinifier } from './inputs';

function python(task: string, option: string, input: unknown): unknown {
  const options = { input: JSON.stringify(input), maxBuffer: 2 ** 30, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync(pythonWithMinifier(), [join(__dirname, 'peer.py'), task, option], options));
}

export type PeerOptions = 'layout' | 'defaults' | 'globals' | 'unhoisted';

/** python-minifier, always with docstrings removed. */
export function pythonMinifier(texts: string[], options: PeerOptions): { texts: string[]; cpuSeconds: number } {
  return python('minify', options, texts) as { texts: string[]; cpuSeconds: number };
}

/** For each group, whether Python's own `ast` of each later text equals that of the first. */
export function samePythonTrees(
  groups: string[][],
  aside: 'nothing' | 'docstrings' | 'docstrings and imports',
): boolean[][] {
  return python('same-trees', aside, groups) as boolean[][];
}
