import { spawnSync } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cleanEnvironment, cliPath } from '../test/harness/cli';
import { corpusSet, corpusSets, hasCorpus } from '../test/harness/corpus';
import { scratchFolder } from '../test/harness/scratch';
import { claudeRows, jsonLines } from '../test/harness/transcripts';
import { type Benchmark, type Figure, seconds } from './benchmark';
import { race, readAndParse } from './race';

const megabyte = 1e6;

async function againstParsing(what: string, folders: string[]): Promise<Figure> {
  const [value, bare] = await race([cliPath, 'import', '--dry-run', ...folders], ['-e', readAndParse, ...folders]);
  const baseline = { what: 'reading and JSON.parse', value: bare };
  return { what: `import --dry-run of ${what}`, value, unit: 's', baseline };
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
async function importOf(file: string): Promise<{ time: number; peakMegabytes: number }> {
  const peak = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const args = ['--import', peak, cliPath, 'import', '--dry-run', file];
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
    const medium = writeTranscript(50 * megabyte);
    const small = await importOf(medium);
    const large = await importOf(writeTranscript(500 * megabyte));
    const corpus = hasCorpus ? corpusSets.map((set) => corpusSet(set).folder) : undefined;
    return [
      await againstParsing('a transcript of 100 turns', [dirname(writeTranscript(0.1 * megabyte))]),
      await againstParsing('a 50 MB transcript', [dirname(medium)]),
      ...(corpus ? [await againstParsing('the whole corpus', corpus)] : []),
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
