import { createRequire } from 'node:module';
import type { Level, SourceFile } from '@economizer/minify/api';
import type * as library from '@economizer/minify/minify.entry';
import type { Benchmark, Figure } from './benchmark';
import { debianPython, megabytes, pythonPackages, sourcesIn } from './minify/inputs';
import { pythonMinifier } from './minify/peer';

/** As it is shipped: the loader that runs this file makes each call between modules slower. */
const { minify, patch } = createRequire(__filename)('#dist/minify.js') as typeof library;

/** Of all this process's threads, so the compiler's and the garbage collector's time counts against us. */
async function cpuSeconds(work: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

async function againstPeer(files: SourceFile[], level: Level, options: 'layout' | 'defaults'): Promise<Figure> {
  const ours = await cpuSeconds(async () => {
    for (const file of files) await minify(file, { level });
  });
  const theirs = pythonMinifier(
    files.map(({ text }) => text),
    options,
  ).cpuSeconds;
  return {
    what: `${level}, one thread`,
    value: megabytes(files) / ours,
    unit: 'MB per CPU second',
    baseline: { what: `python-minifier, ${options}`, value: megabytes(files) / theirs },
    mustReach: { atLeast: 3 },
  };
}

/** The time for a byte of a large file, against that for a byte of one a tenth its size. */
async function growth(
  what: string,
  textOf: (bytes: number) => string,
  work: (file: SourceFile) => Promise<{ note?: string; notes?: string[] }>,
  large = 5,
): Promise<Figure> {
  const pace = async (bytes: number, times: number): Promise<number> => {
    const file = { path: 'large.py', text: textOf(bytes) };
    const taken = await cpuSeconds(async () => {
      for (let time = 0; time < times; time++) {
        // A file that is passed over would be timed as a fast one.
        const { notes, note = notes?.[0] } = await work(file);
        if (note) throw new Error(note);
      }
    });
    return taken / (megabytes([file]) * times);
  };
  const baseline = { what: `at ${large / 10} MB`, value: await pace(large * 1e5, 3) };
  return {
    what: `${what}, at ${large} MB`,
    value: await pace(large * 1e6, 1),
    unit: 'CPU seconds per MB',
    baseline,
    mustReach: { atMost: 2 },
  };
}

async function run(): Promise<Figure[]> {
  const files = pythonPackages
    .flatMap((name) => sourcesIn(debianPython(name), '.py'))
    .filter((_, index) => index % 12 === 0);
  const usable: string[] = [];
  const figures = [await againstPeer(files, 'docs', 'layout'), await againstPeer(files, 'max', 'defaults')];
  for (const file of files) if (!(await minify(file)).note) usable.push(file.text);
  const realCode = (bytes: number): string => {
    let text = 'first_of_all = 1\n';
    for (let index = 0; text.length < bytes; index++) text += `${usable[index % usable.length] ?? ''}\n`;
    return text;
  };
  const repeated = (start: string, part: string, end: string) => (bytes: number) =>
    start + part.repeat(bytes / part.length) + end;
  return [
    ...figures,
    await growth('real code, docs', realCode, (file) => minify(file)),
    await growth('real code, max', realCode, (file) => minify(file, { level: 'max' })),
    await growth('one long line', repeated('a = [', '(1, "two"), ', ']\n'), (file) => minify(file)),
    await growth('only comments', repeated('a = 1\n', '# a comment\n', 'b = 2\n'), (file) => minify(file)),
    await growth(
      'patching real code',
      realCode,
      (file) => patch(file, [{ search: 'first_of_all=1', replace: 'first_of_all=2' }]),
      0.9,
    ),
  ];
}

export default { onRequest: true, run } satisfies Benchmark;
