import { execFileSync } from 'node:child_process';
import { cleanEnvironment } from '../test/harness/cli';
import { percentile, seconds } from './benchmark';

const rounds = 5;

/** A script for `node -e` that takes folders. */
export const readAndParse = `
const { readdirSync, readFileSync } = require('node:fs');
for (const folder of process.argv.slice(1)) {
  for (const name of readdirSync(folder)) {
    const text = readFileSync(folder + '/' + name, 'utf8');
    for (const record of name.endsWith('.jsonl') ? text.split('\\n') : [text]) if (record) JSON.parse(record);
  }
}`;

/** Median seconds of two Node processes, which take turns so that both meet the same load. */
export async function race(ours: string[], theirs: string[], env = cleanEnvironment()): Promise<[number, number]> {
  const time = (args: string[]): Promise<number> =>
    seconds(() => execFileSync(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] }));
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    samples[0].push(await time(ours));
    samples[1].push(await time(theirs));
  }
  return [percentile(samples[0], 0.5), percentile(samples[1], 0.5)];
}
