import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '@economizer/traces/digest/digest';
import { readHistory } from '@economizer/traces/history/history';
import { cleanEnvironment, cliPath } from '../test/harness/cli';
import { corpusSet, corpusSets, hasCorpus } from '../test/harness/corpus';
import { scratchFolder } from '../test/harness/scratch';
import { claudeRows, jsonLines } from '../test/harness/transcripts';
import { type Benchmark, type Figure, percentile, seconds } from './benchmark';

const megabyte = 1e6;
const rounds = 5;

function readAndParse(folders: string[]): void {
  for (const folder of folders) {
    for (const name of readdirSync(folder)) {
      const text = readFileSync(join(folder, name), 'utf8');
      for (const record of name.endsWith('.jsonl') ? text.split('\n') : [text]) if (record) JSON.parse(record);
    }
  }
}

function readAndDigest(folders: string[]): void {
  for (const { tasks } of readHistory(folders).repos)
    for (const task of tasks) digestOf(task, { id: 'a', trusted: true });
}

/** In one warm process; the benchmark of `replay` has the same work in a cold one. */
async function corpusFigure(): Promise<Figure> {
  const folders = corpusSets.map((set) => corpusSet(set).folder);
  const ours: number[] = [];
  const bare: number[] = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(await seconds(() => readAndDigest(folders)));
    bare.push(await seconds(() => readAndParse(folders)));
  }
  const baseline = { what: 'reading and JSON.parse', value: percentile(bare, 0.5) };
  return { what: 'reading, redacting and digesting the corpus', value: percentile(ours, 0.5), unit: 's', baseline };
}

/** One Claude Code task in which every command differs, and every other one fails. A call takes about 4 KB. */
function writeTranscript(bytes: number): string {
  const file = join(scratchFolder(), 'long.jsonl');
  const rows = claudeRows('long');
  const output = 'collecting tests ... a line of ordinary output\n'.repeat(64);
  appendFileSync(file, jsonLines([rows.prompt(0)]));
  for (let first = 1; statSync(file).size < bytes; first += 100) {
    const calls = Array.from({ length: 100 }, (_, offset) => {
      const number = first + offset;
      const fails = number % 2 === 0;
      const result = fails ? `Exit code 1\n${output}KeyError: order ${number} is not in the basket` : output;
      return rows.call(number, 'Bash', { command: `cd api && pytest -q tests/test_${number}.py` }, result, fails);
    });
    appendFileSync(file, jsonLines(calls.flat()));
  }
  return file;
}

/** A dry run does all of an import but the HTTP requests. */
async function importOf(bytes: number): Promise<{ time: number; peakMegabytes: number }> {
  const peak = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const args = ['--import', peak, cliPath, 'import', '--dry-run', writeTranscript(bytes)];
  let stderr = '';
  const time = await seconds(() => {
    stderr = spawnSync(process.execPath, args, {
      env: cleanEnvironment(),
      stdio: ['ignore', 'ignore', 'pipe'],
      encoding: 'utf8',
    }).stderr;
  });
  const kibibytes = /^Tokens: .*\n(\d+)\n$/m.exec(stderr)?.[1];
  if (kibibytes === undefined) throw new Error(`The import failed: ${stderr}`);
  return { time, peakMegabytes: (Number(kibibytes) * 1024) / megabyte };
}

export default {
  async run() {
    const small = await importOf(50 * megabyte);
    const large = await importOf(500 * megabyte);
    return [
      ...(hasCorpus ? [await corpusFigure()] : []),
      {
        what: 'import --dry-run of a 500 MB transcript',
        value: large.time,
        unit: 's',
        baseline: { what: 'of a 50 MB one', value: small.time },
        mustReach: { atMost: 12 },
      },
      { what: 'its peak memory', value: large.peakMegabytes, unit: 'MB', mustReach: { atMost: 400 } },
    ];
  },
} satisfies Benchmark;
