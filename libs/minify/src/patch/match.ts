import { indentAt, lineStart, squeezed } from '../syntax/text';
import { at, floorIndex, type Span } from '../syntax/tree';
import type { View } from '../view/render';

export interface Edit {
  search: string;
  replace: string;
}

/** The file's own line endings and byte order mark are put back when it is saved. */
export function withUnixLines<Given extends Edit>(edit: Given): Given {
  const unix = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  return { ...edit, search: unix(edit.search), replace: unix(edit.replace) };
}

/** A span of a text, and what to put there. */
export interface Match extends Span {
  replacement: string;
  /** The search text differs from the span in white space. */
  loose?: boolean;
  reindented?: boolean;
  /** The replacement is spaced as its author wants it in the file. */
  spaced?: boolean;
}

/** A few matches prove an ambiguity; more only cost time. */
const enough = 20;

export function occurrences(text: string, part: string, accepts: (start: number) => boolean, limit = enough): number[] {
  const starts: number[] = [];
  for (let start = text.indexOf(part); start >= 0 && starts.length < limit; start = text.indexOf(part, start + 1))
    if (accepts(start)) starts.push(start);
  return starts;
}

const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
const unended = (text: string): string => text.replace(/\n$/, '');

export function wholeLines(text: string, edit: Edit): Match[] {
  const search = ended(edit.search);
  return occurrences(text, search, (start) => start === 0 || text[start - 1] === '\n').map((start) => ({
    start,
    end: start + search.length,
    replacement: ended(edit.replace),
  }));
}

/** Part of a line, as of a long joined one. It never cuts a word, an operator or an indentation in two. */
export function partOfLines(text: string, edit: Edit): Match[] {
  const search = unended(edit.search);
  const cuts = (offset: number): boolean =>
    /^(?:[\p{L}\p{N}_$]{2}|[ \t]{2}|[-+*/%&|^<>=!]=)$/u.test(text.slice(Math.max(0, offset - 1), offset + 1));
  return occurrences(text, search, (start) => !cuts(start) && !cuts(start + search.length)).map((start) => ({
    start,
    end: start + search.length,
    replacement: unended(edit.replace),
  }));
}

/** Whole lines that differ from the search text only in white space outside strings. */
export function looseLines(view: View, edit: Edit): Match[] {
  const { text } = view;
  const dense = squeezed(text);
  const search = squeezed(edit.search);
  const offsets = new Int32Array(dense.length);
  let filled = 0;
  for (const { index, 0: run } of text.matchAll(/\S+/g))
    for (let offset = index; offset < index + run.length; offset++) offsets[filled++] = offset;
  const breaksBefore = (index: number): boolean =>
    index === 0 || index === dense.length || text.slice(at(offsets, index - 1), at(offsets, index)).includes('\n');
  return occurrences(dense, search, (index) => breaksBefore(index) && breaksBefore(index + search.length)).flatMap(
    (index) => {
      const start = lineStart(text, at(offsets, index));
      const end = text.indexOf('\n', at(offsets, index + search.length - 1)) + 1;
      const indents = indentPairs(view, edit.search, offsets.subarray(index));
      const replacement = indents && reindented(ended(edit.replace), indents, view);
      if (replacement === undefined || !stringsAgree(view, { start, end }, edit.search)) return [];
      return { start, end, replacement, loose: true, reindented: replacement !== ended(edit.replace) };
    },
  );
}

function stringsAgree({ shown, starts, ends, text }: View, span: Span, search: string): boolean {
  for (let index = Math.max(0, floorIndex(starts, span.start)); at(starts, index) < span.end; index++) {
    if (at(shown, index).kind !== 'literal' || at(ends, index) <= span.start) continue;
    if (!search.includes(text.slice(Math.max(span.start, at(starts, index)), Math.min(span.end, at(ends, index)))))
      return false;
  }
  return true;
}

/** The view's indentation for each that the search text uses; nothing if their blocks differ. */
function indentPairs(view: View, search: string, offsets: Int32Array): Map<string, string> | undefined {
  const pairs = new Map<string, string>();
  let seen = 0;
  for (const line of search.split('\n').filter((each) => each.trim())) {
    const offset = at(offsets, seen);
    const index = floorIndex(view.starts, offset);
    const indent = indentAt(view.text, offset);
    const leads = lineStart(view.text, offset) + indent.length === offset;
    const statement = view.starts[index] === offset && at(view.shown, index).startsLine;
    if (seen === 0 || (leads && statement)) {
      const written = indentAt(line, 0);
      if ((pairs.get(written) ?? indent) !== indent) return undefined;
      pairs.set(written, indent);
    }
    seen += squeezed(line).length;
  }
  return pairs;
}

/** Moves the replacement's lines as the search text's had to move. Nothing if that would merge or swap two depths. */
function reindented(replace: string, pairs: Map<string, string>, view: View): string | undefined {
  const dedented = view.selection.has('dedent');
  if ([...pairs].every(([written, shown]) => written === shown)) return replace;
  const byWidth = (a: string, b: string): number => a.length - b.length;
  const known = [...pairs.keys()].sort(byWidth);
  const used = [...new Set([...known, ...(replace.match(/^[ \t]*(?=\S)/gm) ?? [])])].sort(byWidth);
  const shownAs = (written: string): string => pairs.get(written) ?? '';
  const [least, most] = [at(known, 0), at(known, known.length - 1)];
  const filler = shownAs(most).charAt(0) || ' ';
  const steps = used.slice(1).map((indent, index) => indent.length - at(used, index).length);
  const oneStep = dedented || filler === '\t' ? 1 / Math.min(...steps) : 1;
  const scale =
    least === most ? oneStep : (shownAs(most).length - shownAs(least).length) / (most.length - least.length);
  const moved = new Map<string, string>();
  let previous = -1;
  for (const written of used) {
    const base = known.findLast((indent) => indent.length <= written.length) ?? least;
    const width = shownAs(base).length + Math.round((written.length - base.length) * scale);
    if (!(width > previous)) return undefined;
    moved.set(written, pairs.get(written) ?? filler.repeat(width));
    previous = width;
  }
  return replace.replace(/^[ \t]*(?=\S)/gm, (written) => moved.get(written) ?? written);
}
