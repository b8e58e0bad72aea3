import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type Benchmark, type Figure, Skipped } from './benchmark';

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

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
  const known = readdirSync(__dirname).flatMap((file) => (file.endsWith(suffix) ? file.slice(0, -suffix.length) : []));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`No benchmark "${unknown}". There are: ${known.join(', ')}.`);

  const say = values.json ? console.error : console.log;
  const hardware = `${cpus().length} × ${cpus()[0]?.model ?? 'unknown CPU'}, Node ${process.version}`;
  const benchmarks: Record<string, Figure[] | { skipped: string }> = {};
  say(hardware);
  for (const name of positionals.length > 0 ? positionals : known.filter((each) => !load(each).onRequest)) {
    say(name);
    try {
      const figures = (await load(name).run()).map(judged);
      benchmarks[name] = figures;
      for (const figure of figures) say(line(figure));
    } catch (error) {
      if (!(error instanceof Skipped)) throw error;
      benchmarks[name] = { skipped: error.message };
      say(`  skipped: ${error.message}`);
    }
  }
  if (values.json) console.log(JSON.stringify({ hardware, benchmarks }, null, 2));
}

void main();
