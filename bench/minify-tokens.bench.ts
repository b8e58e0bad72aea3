import type { Level, Options, SourceFile, Transform } from '@economizer/minify/api';
import { minify } from '@economizer/minify/view/minify';
import { tokenCounter } from '@economizer/minify/view/tokenizer';
import { levels, transformNames } from '@economizer/minify/view/transforms';
import type { Benchmark, Figure } from './benchmark';
import { debianPython, otherReleases, pythonPackages, sourcesIn } from './minify/inputs';
import { type PeerOptions, pythonMinifier } from './minify/peer';

const unit = '% of tokens';
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

async function shown(files: SourceFile[], options: Options): Promise<string[]> {
  const texts: string[] = [];
  for (const file of files) {
    const { text, table } = await minify(file, options);
    texts.push(text + table);
  }
  return texts;
}

async function run(): Promise<Figure[]> {
  const count = await tokenCounter();
  const size = (texts: string[]): number => texts.reduce((sum, text) => sum + count(text), 0);
  const measured = (name: string, files: SourceFile[]) => {
    const before = size(files.map(({ text }) => text));
    return { name, files, cut: (texts: string[]) => 100 * (1 - size(texts) / before) };
  };
  const packages = pythonPackages.map((name) => measured(name, sourcesIn(debianPython(name), '.py')));
  const figures: Figure[] = [];
  const ours = async (options: Options, itemised?: Level): Promise<number> => {
    const cuts: number[] = [];
    for (const { name, files, cut } of packages) {
      const value = cut(await shown(files, options));
      cuts.push(value);
      if (itemised) figures.push({ what: `${itemised}, ${name}`, value, unit });
    }
    return mean(cuts);
  };
  const theirs = (options: PeerOptions): number =>
    mean(
      packages.map(({ files, cut }) =>
        cut(
          pythonMinifier(
            files.map(({ text }) => text),
            options,
          ).texts,
        ),
      ),
    );

  const cuts = new Map<Level, number>();
  for (const level of Object.keys(levels) as Level[]) cuts.set(level, await ours({ level }, level));
  for (const [level, value] of cuts)
    figures.push({ what: `${level}, mean`, value, unit, mustReach: level === 'paper' ? { atLeast: 42 } : undefined });

  const layout = theirs('layout');
  const best = Math.max(theirs('defaults'), theirs('globals'), theirs('unhoisted'));
  figures.push(
    { what: 'python-minifier, layout and docstrings', value: layout, unit },
    {
      what: 'docs, behind that by',
      value: layout - (cuts.get('docs') ?? NaN),
      unit: 'points',
      mustReach: { atMost: 2 },
    },
    {
      what: 'max',
      value: cuts.get('max') ?? NaN,
      unit,
      baseline: { what: "python-minifier's best", value: best },
      mustReach: { atLeast: 1 },
    },
  );

  const renamings = transformNames.filter((name) => name.startsWith('rename-'));
  const alone = transformNames.flatMap((name): Transform[][] =>
    name === 'omit-table' ? [renamings, [...renamings, name]] : [[name]],
  );
  for (const transforms of alone)
    figures.push({ what: `only ${transforms.join(', ')}`, value: await ours({ transforms }), unit });

  for (const { name, extension, older } of otherReleases) {
    const { files, cut } = measured(name, sourcesIn(older(), extension));
    for (const level of ['lossless', 'comments', 'docs'] as const)
      figures.push({ what: `${level}, ${name}`, value: cut(await shown(files, { level })), unit });
  }
  return figures;
}

export default { onRequest: true, run } satisfies Benchmark;
