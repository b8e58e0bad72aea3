import { structuredPatch } from 'diff';
import type { Level } from '@economizer/minify/api';
import type { Edit } from '@economizer/minify/patch/match';
import { at, type Syntax } from '@economizer/minify/syntax/tree';
import { withShortNames } from '@economizer/minify/view/names';
import { render, type View } from '@economizer/minify/view/render';
import { selected } from '@economizer/minify/view/transforms';

interface Line {
  text: string;
  /** It starts inside a string. */
  quoted: boolean;
}

type Hunk = [search: Line[], replace: Line[]];

const joined = (lines: Line[]): string => lines.map(({ text }) => `${text}\n`).join('');
const indentOf = ({ text }: Line): number => text.search(/[^ \t]|$/);
const dense = (text: string): string => text.replace(/\s+/g, '');
const edit = ([search, replace]: Hunk): Edit => ({ search: joined(search), replace: joined(replace) });

/** Two spaces for the file's four or its tab, and four for its two. The values of strings stay as they are. */
function otherWidth(hunk: Hunk, unit: number): Hunk {
  const indent = (width: number): string =>
    ' '.repeat(Math.floor(width / unit) * (unit === 2 ? 4 : 2) + (width % unit));
  const moved = (line: Line): Line =>
    line.quoted ? line : { ...line, text: indent(indentOf(line)) + line.text.trimStart() };
  return [hunk[0].map(moved), hunk[1].map(moved)];
}

/** Takes off the indentation that all lines share, those in strings too. */
function dedented(hunk: Hunk): Hunk {
  const shared = Math.min(...hunk.flat().flatMap((line) => (line.text.trim() ? indentOf(line) : [])));
  const moved = (line: Line): Line => (line.text.trim() ? { ...line, text: line.text.slice(shared) } : line);
  return [hunk[0].map(moved), hunk[1].map(moved)];
}

/** Starts at the first or the last word of a first line that both sides share, and ends after the first word of a last one. */
function partial(hunk: Hunk, startsAt: 'first' | 'last'): Edit {
  const { search, replace } = edit(hunk);
  const [olds, news] = hunk;
  if (olds.length < 2 || news.length < 2) return { search, replace };
  const words = (line?: Line, other?: Line): RegExpExecArray[] =>
    line && line.text === other?.text ? [...line.text.matchAll(/[\p{L}\p{N}_$]+/gu)] : [];
  const head = words(olds[0], news[0]);
  const start = head.length === 0 ? 0 : startsAt === 'first' ? indentOf(at(olds, 0)) : at(head, head.length - 1).index;
  const [tail] = startsAt === 'last' ? words(olds.at(-1), news.at(-1)) : [];
  const cut = tail ? at(olds, olds.length - 1).text.length - tail.index - tail[0].length : 0;
  const part = (text: string): string => `${text.slice(start, -1 - cut)}\n`;
  return { search: part(search), replace: part(replace) };
}

/** The ways in which a model may write a block. */
export const manners = {
  'as shown': edit,
  'another indent width': (hunk: Hunk, unit: number) => edit(otherWidth(hunk, unit)),
  dedented: (hunk: Hunk) => edit(dedented(hunk)),
  'dedented, another width': (hunk: Hunk, unit: number) => edit(otherWidth(dedented(hunk), unit)),
  'first line unindented': (hunk: Hunk) => partial(hunk, 'first'),
  'partial lines': (hunk: Hunk) => partial(hunk, 'last'),
};

export type Manner = keyof typeof manners;

function linesOf({ text, shown, starts, ends }: View): Line[] {
  let [offset, index] = [0, 0];
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      while (at(ends, index) <= offset) index++;
      const quoted = at(starts, index) < offset && at(shown, index).kind === 'literal';
      offset += line.length + 1;
      return { text: line, quoted };
    });
}

/**
 * Restates a change as a model would that saw only the view: a block for each run of changed view lines, with enough
 * lines around it to be unique there. Gives no block if the view cannot express the change.
 */
export async function restated(
  before: Syntax,
  intended: Syntax,
  level: Level,
  manner: Manner = 'as shown',
  leastContext = 2,
): Promise<Edit[]> {
  const selection = selected({ level });
  const { views, aliases } = await withShortNames([render(before, selection)], selection);
  const [shown, wanted] = [at(views, 0), render(intended, selection, aliases)];
  const [olds, news] = [linesOf(shown), linesOf(wanted)];
  const steps = olds.map((line, index) => (line.quoted ? 0 : indentOf(line) - indentOf(olds[index - 1] ?? line)));
  const times = (step: number): number => steps.filter((each) => each === step).length;
  const unit = at(
    [4, 2, 1].sort((a, b) => times(b) - times(a)),
    0,
  );
  // A block whose white space is not the view's has to be unique without it.
  const form = manner === 'as shown' ? (text: string): string => `\n${text}` : dense;
  const whole = form(shown.text);
  for (let context = leastContext; ; context = context * 2 || 1) {
    const blocks = structuredPatch('', '', shown.text, wanted.text, '', '', { context }).hunks.map((hunk) => {
      const range = (lines: Line[], start: number, count: number): Line[] => lines.slice(start - 1, start - 1 + count);
      return manners[manner](
        [range(olds, hunk.oldStart, hunk.oldLines), range(news, hunk.newStart, hunk.newLines)],
        unit,
      );
    });
    const isUnique = ({ search }: Edit): boolean => whole.indexOf(form(search)) === whole.lastIndexOf(form(search));
    if (context > olds.length || blocks.every(isUnique)) return blocks;
  }
}
