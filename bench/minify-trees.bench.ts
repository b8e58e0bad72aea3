import type { SourceFile } from '@economizer/minify/api';
import { syntaxOf } from '@economizer/minify/view/minify';
import { render } from '@economizer/minify/view/render';
import { selected } from '@economizer/minify/view/transforms';
import { reading } from '../test/minify/oracle';
import type { Benchmark, Figure } from './benchmark';
import { debianPython, otherReleases, pythonPackages, sourcesIn } from './minify/inputs';
import { samePythonTrees } from './minify/peer';

const checked = ['lossless', 'comments', 'docs'] as const;

/** Each file's text, and then its text at `lossless`, `comments` and `docs`. Files left unchanged are left out. */
async function versions(files: SourceFile[]): Promise<string[][]> {
  const groups: string[][] = [];
  for (const file of files) {
    const syntax = await syntaxOf(file);
    if (typeof syntax === 'string') console.error(`${file.path} is left unchanged: ${syntax}`);
    else groups.push([file.text, ...checked.map((level) => render(syntax, selected({ level })).text)]);
  }
  return groups;
}

function figuresFor(name: string, files: SourceFile[], same: boolean[]): Figure[] {
  return [
    {
      what: `${name}: left unchanged, with a note`,
      value: files.length - same.length,
      unit: `of ${files.length} files`,
    },
    {
      what: `${name}: syntax tree changed`,
      value: same.filter((each) => !each).length,
      unit: 'files',
      mustReach: { atMost: 0 },
    },
  ];
}

async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of pythonPackages) {
    const files = sourcesIn(debianPython(name), '.py');
    const groups = await versions(files);
    const whole = samePythonTrees(
      groups.map((group) => group.slice(0, 3)),
      'nothing',
    );
    const undocumented = samePythonTrees(
      groups.map((group) => group.toSpliced(1, 2)),
      'docstrings',
    );
    const same = whole.map((verdicts, index) => [...verdicts, undocumented[index]?.[0]].every(Boolean));
    figures.push(...figuresFor(name, files, same));
  }
  for (const { name, extension, newer } of otherReleases) {
    const files = sourcesIn(newer(), extension);
    const same: boolean[] = [];
    for (const group of await versions(files)) {
      const trees = await Promise.all(
        group.map(async (text) => (await reading({ path: `file${extension}`, text })).code),
      );
      same.push(new Set(trees).size === 1);
    }
    figures.push(...figuresFor(name, files, same));
  }
  return figures;
}

export default { onRequest: true, run } satisfies Benchmark;
