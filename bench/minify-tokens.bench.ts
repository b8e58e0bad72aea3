import type { SourceFile, Transform } from '@economizer/minify/api';
import { syntaxOf } from '@economizer/minify/view/minify';
import { renamings, withShortNames } from '@economizer/minify/view/names';
import { render } from '@economizer/minify/view/render';
import { tokenCounter } from '@economizer/minify/view/tokenizer';
import { levels, transformNames } from '@economizer/minify/view/transforms';
import type { Benchmark, Figure } from './benchmark';
import { debianPython, otherReleases, pythonPackages, sourcesIn } from './minify/inputs';
import { minifiedByPeer, type PeerOptions } from './minify/peer';

const unit = '% of tokens';

type Stack = [name: string, transforms: readonly Transform[]];

const alone = transformNames.flatMap((name): Transform[][] =>
  name === 'omit-table' ? [[...renamings], [...renamings, name]] : [[name]],
);
const stacks: Stack[] = [
  ...Object.entries(levels),
  ...alone.map((names): Stack => [`only ${names.join(', ')}`, names]),
];

/** The share of a package's tokens that each stack cuts, and python-minifier under each set of options. */
async function cutsOf(files: SourceFile[], ours: Stack[], theirs: PeerOptions[] = []): Promise<Map<string, number>> {
  const count = await tokenCounter();
  const sizes = new Map<string, number>();
  const add = (name: string, text: string): unknown => sizes.set(name, (sizes.get(name) ?? 0) + count(text));
  for (const file of files) {
    const syntax = await syntaxOf(file);
    for (const [name, transforms] of ours) {
      const selection = new Set(transforms);
      const shown =
        typeof syntax === 'string' ? undefined : await withShortNames([render(syntax, selection)], selection);
      add(name, (shown?.views[0] ?? file).text + (shown?.table ?? ''));
    }
  }
  const texts = files.map(({ text }) => text);
  for (const options of theirs) for (const text of minifiedByPeer(texts, options)) add(options, text);
  const before = texts.reduce((sum, text) => sum + count(text), 0);
  return new Map([...sizes].map(([name, size]) => [name, 100 * (1 - size / before)]));
}

async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const itemise = (name: string, cuts: Map<string, number>): void => {
    for (const [stack, value] of cuts)
      if (!stack.startsWith('only')) figures.push({ what: `${name}, ${stack}`, value, unit });
  };
  const packages: Map<string, number>[] = [];
  for (const name of pythonPackages) {
    const cuts = await cutsOf(sourcesIn(debianPython(name), '.py'), stacks, ['layout', 'globals', 'unhoisted']);
    packages.push(cuts);
    console.error(`${name}: ${[...cuts].map(([stack, cut]) => `${stack} ${cut.toFixed(2)}`).join('; ')}`);
    itemise(name, cuts);
  }
  for (const { name, extension, older } of otherReleases)
    itemise(name, await cutsOf(sourcesIn(older(), extension), stacks.slice(0, 3)));

  const mean = (name: string): number =>
    packages.reduce((sum, cuts) => sum + (cuts.get(name) ?? NaN), 0) / packages.length;
  const best = { what: "python-minifier's best", value: Math.max(mean('layout'), mean('globals'), mean('unhoisted')) };
  return [
    ...figures,
    ...stacks.map(([name]) => ({
      what: `mean, ${name}`,
      value: mean(name),
      unit,
      mustReach: name === 'paper' ? { atLeast: 42 } : undefined,
    })),
    { what: 'mean, python-minifier with only layout and docstrings', value: mean('layout'), unit },
    { what: 'docs, behind that by', value: mean('layout') - mean('docs'), unit: 'points', mustReach: { atMost: 2 } },
    { what: 'max', value: mean('max'), unit, baseline: best, mustReach: { atLeast: 1 } },
  ];
}

export default { onRequest: true, run } satisfies Benchmark;
