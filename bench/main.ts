import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type Benchmark, type Figure, Skipped } from './benchmark';

type Result = Figure[] | { skipped: string };

const suffix = '.bench.ts';
const load = (name: string): Benchmark =>
  (createRequire(__filename)(`./${name}${suffix}`) as { default: Benchmark }).default;
const round = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function judged(figure: Figure): Figure & { ratio?: number; reached?: boolean } {
  const ratio = figure.baseline && figure.value / figure.baseline.value;
  const compared = ratio ?? figure.value;
  const bound = figure.mustReach;
  const reached = bound && ('atLeast' in bound ? compared >= bound.atLeast : compared <= bound.atMost);
  return { ...figure, ratio, reached };
}

function line({ what, value, unit, baseline, ratio, mustReach, reached }: ReturnType<typeof judged>): string {
  const beside = baseline && ratio ? `, ${round(ratio)}× ${baseline.what} (${round(baseline.value)})` : '';
  const bound = mustReach && ('atLeast' in mustReach ? `≥ ${mustReach.atLeast}` : `≤ ${mustReach.atMost}`);
  return `  ${what}: ${round(value)} ${unit}${beside}${bound ? ` [${reached ? 'ok' : 'MISSED'}: ${bound}]` : ''}`;
}

/** In a process of its own: the heap that one benchmark leaves would slow the next. */
async function apart(name: string): Promise<Result> {
  let result: Result | undefined;
  const child = fork(__filename, [name], { serialization: 'advanced' }).on(
    'message',
    (sent) => (result = sent as Result),
  );
  await once(child, 'close');
  if (!result) throw new Error(`The benchmark "${name}" failed.`);
  return result;
}

async function measure(name: string): Promise<Result> {
  try {
    return await load(name).run();
  } catch (error) {
    if (error instanceof Skipped) return { skipped: error.message };
    throw error;
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
  const known = readdirSync(__dirname).flatMap((file) => (file.endsWith(suffix) ? file.slice(0, -suffix.length) : []));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`No benchmark "${unknown}". There are: ${known.join(', ')}.`);

  const say = values.json ? console.error : console.log;
  const hardware = `${cpus().length} × ${cpus()[0]?.model ?? 'unknown CPU'}, Node ${process.version}`;
  const benchmarks: Record<string, Result> = {};
  say(hardware);
  for (const name of positionals.length > 0 ? positionals : known.filter((each) => !load(each).onRequest)) {
    say(name);
    const result = await apart(name);
    if ('skipped' in result) {
      benchmarks[name] = result;
      say(`  skipped: ${result.skipped}`);
    } else {
      const figures = (benchmarks[name] = result.map(judged));
      for (const figure of figures) say(line(figure));
    }
  }
  if (values.json) console.log(JSON.stringify({ hardware, benchmarks }, null, 2));
}

if (process.send) void measure(process.argv[2] ?? '').then((result) => process.send?.(result, () => process.exit(0)));
else void main();
