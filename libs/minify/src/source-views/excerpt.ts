import type { Level, SourceFile } from '../api';
import { lineStarts, linesOf } from '../syntax/text';
import { at } from '../syntax/tree';
import { syntaxOf } from '../view/minify';
import { LazyPositionMap } from '../view/position-map';
import { render } from '../view/render';
import { selected } from '../view/transforms';

/** An agent also sees its code in searches, diffs and tracebacks, so a view keeps names, imports and indentation. */
const omissions = {
  lossless: 'layout',
  comments: 'layout and comments',
  docs: 'layout, comments and documentation',
} satisfies Partial<Record<Level, string>>;

export type ViewLevel = keyof typeof omissions;

export function isViewLevel(level: string | undefined): level is ViewLevel {
  return Object.hasOwn(omissions, level ?? '');
}

/** Original line numbers, from 1. Both ends are included. */
interface LineRange {
  first: number;
  last: number;
}

/** A range of a file, minified, marked as such, with original line numbers. Undefined where that saves nothing. */
export async function excerpt(file: SourceFile, range: LineRange, level: ViewLevel): Promise<string | undefined> {
  const syntax = await syntaxOf(file);
  if (typeof syntax === 'string') return undefined;
  const view = render(syntax, selected({ level }));
  const map = new LazyPositionMap(file.text, view);
  const starts = lineStarts(view.text);
  const lines = linesOf(view.text).flatMap((text, index) => {
    const number = at(map.lines, index);
    const inRange =
      number <= range.last && map.toOriginal(at(starts, index) + Math.max(0, text.length - 1)).line >= range.first;
    return inRange ? `${number}\t${text}` : [];
  });
  const mark = `[Minified view: ${omissions[level]} left out. Line numbers are the file's. Edit it as shown, or read the same range again for the original.]`;
  const shown = [mark, ...lines].join('\n');
  return lines.length > 0 && shown.length < numbered(syntax.text, range).length ? shown : undefined;
}

function numbered(normalised: string, { first, last }: LineRange): string {
  return linesOf(normalised)
    .slice(first - 1, last)
    .map((text, index) => `${first + index}\t${text}`)
    .join('\n');
}
