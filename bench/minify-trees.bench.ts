import type { SourceFile } from '@economizer/minify/api';
import { isParseError, parseVersion } from '@economizer/minify/syntax/parse';
import { syntaxOf } from '@economizer/minify/view/minify';
import { render, type View } from '@economizer/minify/view/render';
import { selected } from '@economizer/minify/view/transforms';
import { contentsOf } from '../test/minify/oracle';
import type { Benchmark, Figure } from './benchmark';
import { debianPython, otherReleases, pythonPackages, sourcesIn } from './minify/inputs';
import { samePythonTrees } from './minify/peer';
import { typescriptTree } from './minify/typescript-tree';

const checked = ['lossless', 'comments', 'docs'] as const;

interface Versions {
  /** For each file that has views: its text, and then its text at `lossless`, `comments` and `docs`. */
  groups: string[][];
  /** The indices of the files that tree-sitter alone rejects. */
  rejected: Set<number>;
  partly: number;
  /** Files with a view that the patcher's parser does not split into the same tokens. */
  unpatchable: number;
}

async function versions(files: SourceFile[]): Promise<Versions> {
  const result: Versions = { groups: [], rejected: new Set(), partly: 0, unpatchable: 0 };
  for (const file of files) {
    const syntax = await syntaxOf(file);
    if (typeof syntax === 'string') {
      console.error(`${file.path} is left unchanged: ${syntax}`);
      continue;
    }
    const views = checked.map((level) => render(syntax, selected({ level })));
    const parsesAlike = ({ text, starts }: View): boolean => {
      const parsed = parseVersion(text, syntax);
      return !isParseError(parsed) && parsed.tokens.every(({ start }, index) => start === starts[index]);
    };
    if (syntax.usesWorkarounds) result.rejected.add(result.groups.length);
    result.partly += Number(syntax.unparsed.length > 0);
    result.unpatchable += Number(!views.every(parsesAlike));
    result.groups.push([file.text, ...views.map(({ text }) => text)]);
  }
  return result;
}

function figuresFor(
  name: string,
  files: SourceFile[],
  { groups, partly, unpatchable }: Versions,
  same: boolean[],
): Figure[] {
  const none = { unit: 'files', mustReach: { atMost: 0 } };
  return [
    { what: `${name}: left unchanged`, value: files.length - groups.length, unit: `of ${files.length} files` },
    { what: `${name}: left partly unchanged`, value: partly, unit: 'files' },
    { what: `${name}: a view does not parse`, value: unpatchable, ...none },
    {
      what: `${name}: syntax tree changed`,
      value: same.filter((each) => !each).length,
      ...none,
      unit: `of ${same.length} files`,
    },
  ];
}

async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of pythonPackages) {
    const files = sourcesIn(debianPython(name), '.py');
    const found = await versions(files);
    const { groups } = found;
    const whole = samePythonTrees(
      groups.map((group) => group.slice(0, 3)),
      'nothing',
    );
    const undocumented = samePythonTrees(
      groups.map((group) => group.toSpliced(1, 2)),
      'docstrings',
    );
    const same = whole.map((verdicts, index) => [...verdicts, undocumented[index]?.[0]].every(Boolean));
    figures.push(...figuresFor(name, files, found, same));
  }
  for (const { name, extension, newer } of otherReleases) {
    const files = sourcesIn(newer(), extension);
    const same: boolean[] = [];
    const found = await versions(files);
    const isScript = /^\.[jt]s/.test(extension);
    for (const [index, group] of found.groups.entries()) {
      if (!isScript && found.rejected.has(index)) continue;
      const texts = group.map((text) => ({ path: `file${extension}`, text }));
      const trees = isScript
        ? texts.map(typescriptTree)
        : (await Promise.all(texts.map((file) => contentsOf(file)))).map(({ code }) => code);
      same.push(new Set(trees).size === 1);
    }
    figures.push(...figuresFor(name, files, found, same));
  }
  return figures;
}

export default { onRequest: true, run } satisfies Benchmark;
