import { applyPatch, structuredPatch } from 'diff';
import type { Level, SourceFile } from '@economizer/minify/api';
import type { Edit } from '@economizer/minify/patch/match';
import { patch } from '@economizer/minify/patch/patch';
import { Refusal } from '@economizer/minify/patch/refusal';
import { syntaxOf } from '@economizer/minify/view/minify';
import { defaultLevel, levels } from '@economizer/minify/view/transforms';
import { dropped, parsed, type Contents, contentsOf } from '../test/minify/oracle';
import { type Manner, manners, restated } from '../test/minify/restate';
import type { Benchmark, Figure } from './benchmark';
import { otherReleases, pythonReleases, type Releases, sourcesIn } from './minify/inputs';
import { samePythonTrees } from './minify/peer';

/** Each edit is parsed dozens of times, so the largest files are left out. */
const largestFile = 30_000;

interface RealEdit {
  file: SourceFile;
  intended: string;
}

/** Hunks between two releases, each applied alone, taken at even steps. Both sides parse. */
async function realEdits({ older, newer, extension }: Releases, count: number): Promise<RealEdit[]> {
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
    // The judge is tree-sitter alone, so it must take both sides as they are.
    if (parsed.every((syntax) => typeof syntax !== 'string' && !syntax.usesWorkarounds)) edits.push({ file, intended });
  }
  return edits;
}

type Verdict = 'inexpressible' | 'refused' | 'wrong' | 'dropped' | 'right' | 'identical';

/** The level of the view, and how the blocks are written. */
interface Trial {
  level: Level;
  manner: Manner;
}

/** Each level with blocks as shown, and the default level with blocks in every other manner. */
function trialsAt(tried: Level[]): Trial[] {
  const [asShown, ...others] = Object.keys(manners) as [Manner, ...Manner[]];
  return [
    ...tried.map((level) => ({ level, manner: asShown })),
    ...others.map((manner) => ({ level: defaultLevel, manner })),
  ];
}

interface Outcome extends Trial {
  verdict: Verdict;
  intended: string;
  /** The patched file, or the refusal. */
  text: string;
}

type Judgement = Pick<Outcome, 'verdict' | 'text'>;

const hidesImports = (level: Level): boolean => levels[level].includes('remove-imports');

/** The levels mostly give the same result, and the manners often the same blocks, so each is judged once. */
async function outcomesOf({ file, intended }: RealEdit, trials: Trial[]): Promise<Outcome[]> {
  const sides = [await parsed(file), await parsed({ ...file, text: intended })] as const;
  const contents = new Map<string, Contents>();
  const read = async (text: string, imports: boolean): Promise<Contents> => {
    const key = `${String(imports)} ${text}`;
    const known = contents.get(key) ?? (await contentsOf({ ...file, text }, { imports }));
    contents.set(key, known);
    return known;
  };
  const judged = async (blocks: Edit[], level: Level): Promise<Judgement> => {
    if (blocks.length === 0) return { verdict: 'inexpressible', text: '' };
    try {
      const { text } = await patch(file, blocks, { level });
      if (text === intended) return { verdict: 'identical', text };
      const imports = !hidesImports(level);
      const [wanted, result] = [await read(intended, imports), await read(text, imports)];
      if (result.code !== wanted.code) return { verdict: 'wrong', text };
      const lacks = dropped(wanted, wanted, result).length > 0;
      // A docstring is shown or hidden by its decorators, so blocks that remove one can delete the docstring too.
      const times = (side: keyof Edit, text: string): number =>
        blocks
          .map((block) => block[side].replace(/\s+/g, ''))
          .join()
          .split(text).length;
      const isUnasked = (text: string): boolean => times('search', text) <= times('replace', text);
      const lost = lacks && dropped(await read(file.text, imports), wanted, result).some(isUnasked);
      return { verdict: lost ? 'dropped' : 'right', text };
    } catch (error) {
      if (error instanceof Refusal) return { verdict: 'refused', text: error.message };
      throw error;
    }
  };
  const outcomes: Outcome[] = [];
  const judgements = new Map<string, Judgement>();
  for (const { level, manner } of trials) {
    const blocks = await restated(...sides, level, manner);
    const key = JSON.stringify([level, blocks]);
    const judgement = judgements.get(key) ?? (await judged(blocks, level));
    judgements.set(key, judgement);
    outcomes.push({ level, manner, intended, ...judgement });
  }
  for (const { level, manner, verdict, text } of outcomes)
    if (/refused|wrong|dropped/.test(verdict))
      console.error(`${verdict} at ${level}, ${manner}: ${verdict === 'refused' ? text : file.path}`);
  return outcomes;
}

/** Python has the last word on what tree-sitter called right. */
function overrule(outcomes: Outcome[]): void {
  for (const aside of ['docstrings', 'docstrings and imports'] as const) {
    const right = outcomes.filter(
      ({ verdict, level }) => verdict === 'right' && hidesImports(level) === (aside !== 'docstrings'),
    );
    const same = samePythonTrees(
      right.map(({ intended, text }) => [intended, text]),
      aside,
    );
    for (const [index, outcome] of right.entries()) if (!same[index]?.[0]) outcome.verdict = 'wrong';
  }
}

function figuresFor(name: string, outcomes: Outcome[], { level, manner }: Trial): Figure[] {
  const verdicts = outcomes.flatMap((outcome) =>
    outcome.level === level && outcome.manner === manner ? outcome.verdict : [],
  );
  const count = (...kinds: Verdict[]): number => verdicts.filter((verdict) => kinds.includes(verdict)).length;
  const expressible = verdicts.length - count('inexpressible');
  const what = `${name}, ${level}, ${manner}:`;
  return [
    { what: `${what} expressible`, value: expressible, unit: `of ${verdicts.length} edits` },
    { what: `${what} the release's very bytes`, value: (100 * count('identical')) / expressible, unit: '%' },
    { what: `${what} refused`, value: (100 * count('refused')) / expressible, unit: '%', mustReach: { atMost: 2 } },
    {
      what: `${what} wrong or dropped a comment`,
      value: count('wrong', 'dropped'),
      unit: 'edits',
      mustReach: { atMost: 0 },
    },
  ];
}

async function measured(name: string, edits: RealEdit[], tried: Level[]): Promise<Figure[]> {
  const outcomes: Outcome[] = [];
  for (const edit of edits) outcomes.push(...(await outcomesOf(edit, trialsAt(tried))));
  if (name === 'Python') overrule(outcomes);
  return trialsAt(tried).flatMap((trial) => figuresFor(name, outcomes, trial));
}

async function run(): Promise<Figure[]> {
  const python: RealEdit[] = [];
  for (const releases of pythonReleases) python.push(...(await realEdits(releases, 700)));
  const figures = await measured('Python', python, Object.keys(levels) as Level[]);
  for (const releases of otherReleases)
    figures.push(...(await measured(releases.name, await realEdits(releases, 200), ['lossless', 'comments', 'docs'])));
  return figures;
}

export default { onRequest: true, run } satisfies Benchmark;
