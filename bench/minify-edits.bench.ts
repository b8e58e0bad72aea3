import { applyPatch, structuredPatch } from 'diff';
import type { Level, SourceFile } from '@economizer/minify/api';
import { patch } from '@economizer/minify/patch/patch';
import { Refusal } from '@economizer/minify/patch/refusal';
import { syntaxOf } from '@economizer/minify/view/minify';
import { levels } from '@economizer/minify/view/transforms';
import { dropped, type Reading, reading, restated } from '../test/minify/oracle';
import type { Benchmark, Figure } from './benchmark';
import { otherReleases, pythonReleases, type Releases, sourcesIn } from './minify/inputs';
import { samePythonTrees } from './minify/peer';

/** Each edit is parsed dozens of times, so the largest files are left out. */
const largestFile = 30_000;

export interface RealEdit {
  file: SourceFile;
  intended: string;
}

/** Hunks between two releases, each applied alone, taken at even steps. Both sides parse. */
export async function realEdits({ older, newer, extension }: Releases, count: number): Promise<RealEdit[]> {
  const later = new Map(sourcesIn(newer(), extension).map(({ path, text }) => [path, text]));
  const hunks = sourcesIn(older(), extension).flatMap((file) => {
    const text = later.get(file.path);
    if (text === undefined || file.text.length > largestFile) return [];
    const whole = structuredPatch('', '', file.text, text, '', '', { context: 3 });
    return whole.hunks.map((hunk) => ({ file, diff: { ...whole, hunks: [hunk] } }));
  });
  const step = Math.max(1, hunks.length / count);
  const edits: RealEdit[] = [];
  for (const [index, { file, diff }] of hunks.entries()) {
    const intended = index >= edits.length * step && applyPatch(file.text, diff);
    if (intended === false) continue;
    const parsed = [await syntaxOf(file), await syntaxOf({ ...file, text: intended })];
    if (parsed.every((syntax) => typeof syntax !== 'string')) edits.push({ file, intended });
  }
  return edits;
}

/** The levels mostly give the same result, and many edits share a file. */
const readings = new Map<string, Reading>();

export type Verdict = 'inexpressible' | 'refused' | 'wrong' | 'dropped' | 'right' | 'identical';

export async function judged({ file, intended }: RealEdit, level: Level): Promise<{ verdict: Verdict; text: string }> {
  const blocks = await restated(file, intended, level);
  if (blocks.length === 0) return { verdict: 'inexpressible', text: '' };
  try {
    const { text } = await patch(file, blocks, { level });
    if (text === intended) return { verdict: 'identical', text };
    const options = { imports: !levels[level].includes('remove-imports') };
    const read = async (each: string): Promise<Reading> => {
      const key = `${String(options.imports)} ${each}`;
      return (
        readings.get(key) ?? (readings.set(key, await reading({ ...file, text: each }, options)).get(key) as Reading)
      );
    };
    const [before, wanted, result] = [await read(file.text), await read(intended), await read(text)];
    if (result.code !== wanted.code) return { verdict: 'wrong', text };
    return { verdict: dropped(before, wanted, result).length > 0 ? 'dropped' : 'right', text };
  } catch (error) {
    if (error instanceof Refusal) return { verdict: 'refused', text: error.message };
    throw error;
  }
}

export async function figuresFor(name: string, edits: RealEdit[], level: Level): Promise<Figure[]> {
  const verdicts: Verdict[] = [];
  const python: [intended: string, result: string][] = [];
  for (const edit of edits) {
    const { verdict, text } = await judged(edit, level);
    verdicts.push(verdict);
    if (/refused|wrong|dropped/.test(verdict))
      console.error(`${verdict} at ${level}: ${edit.file.path}`, verdict === 'refused' ? text : '');
    if (verdict === 'right' && name === 'Python') python.push([edit.intended, text]);
  }
  // Python has the last word on what tree-sitter called right.
  const aside = levels[level].includes('remove-imports') ? 'docstrings and imports' : 'docstrings';
  const overruled = samePythonTrees(python, aside).filter(([same]) => !same).length;
  const count = (...kinds: Verdict[]): number => verdicts.filter((verdict) => kinds.includes(verdict)).length;
  const expressible = edits.length - count('inexpressible');
  const what = `${name}, ${level}:`;
  return [
    { what: `${what} expressible`, value: expressible, unit: `of ${edits.length} edits` },
    {
      what: `${what} right`,
      value: (100 * (count('right', 'identical') - overruled)) / expressible,
      unit: '%',
      mustReach: { atLeast: 99 },
    },
    { what: `${what} the release's very bytes`, value: (100 * count('identical')) / expressible, unit: '%' },
    { what: `${what} refused`, value: count('refused'), unit: 'edits' },
    {
      what: `${what} wrong or dropped a comment`,
      value: count('wrong', 'dropped') + overruled,
      unit: 'edits',
      mustReach: { atMost: 0 },
    },
  ];
}

async function run(): Promise<Figure[]> {
  const python: RealEdit[] = [];
  for (const releases of pythonReleases) python.push(...(await realEdits(releases, 700)));
  const figures: Figure[] = [];
  for (const level of Object.keys(levels) as Level[]) figures.push(...(await figuresFor('Python', python, level)));
  for (const releases of otherReleases) {
    const edits = await realEdits(releases, 200);
    for (const level of ['lossless', 'comments', 'docs'] as const)
      figures.push(...(await figuresFor(releases.name, edits, level)));
  }
  return figures;
}

export default { onRequest: true, run } satisfies Benchmark;
