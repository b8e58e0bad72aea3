import { indentAt, lineStart, withoutWhitespace } from '../syntax/text';
import { at, floorIndex, type Span } from '../syntax/tree';
import type { View } from '../view/render';
import { type IndentPair, reindentation, type StringShift } from './reindent';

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
  /** Set if the replacement was re-indented. Each of its multi-line strings must occur in this text, or its value has changed. */
  meantStrings?: string;
  /** The replacement's indentation has more than one reading. */
  ambiguousIndent?: boolean;
  /** The replacement is spaced as its author wants it in the file. */
  spaced?: boolean;
}

/** A few matches prove an ambiguity; more only cost time. */
const maxMatches = 20;

export function occurrences(
  text: string,
  part: string,
  accepts: (start: number) => boolean,
  limit = maxMatches,
): number[] {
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

/** Matches that start or end inside a line. None cuts a word, an operator or an indentation in two. */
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
  const dense = withoutWhitespace(text);
  const search = withoutWhitespace(edit.search);
  const offsets = new Int32Array(dense.length);
  let filled = 0;
  for (const { index, 0: run } of text.matchAll(/\S+/g))
    for (let offset = index; offset < index + run.length; offset++) offsets[filled++] = offset;
  const breaksBefore = (index: number): boolean =>
    index === 0 || index === dense.length || text.slice(at(offsets, index - 1), at(offsets, index)).includes('\n');
  return occurrences(dense, search, (index) => breaksBefore(index) && breaksBefore(index + search.length)).flatMap(
    (index) => looseMatch(view, edit, offsets.subarray(index, index + search.length)) ?? [],
  );
}

/** `offsets` says where in the view each character of the search text lies, white space aside. */
function looseMatch(view: View, edit: Edit, offsets: Int32Array): Match | undefined {
  const { text } = view;
  const start = lineStart(text, at(offsets, 0));
  const end = text.indexOf('\n', at(offsets, offsets.length - 1)) + 1;
  const token = floorIndex(view.starts, start);
  const startsInString =
    view.shown[token]?.kind === 'literal' && at(view.starts, token) < start && start < at(view.ends, token);
  const openString = startsInString ? text.slice(at(view.starts, token), start) : '';
  const pairs = indentPairs(view, edit.search, offsets);
  const indents = reindentation(edit, openString && pairs.length > 1 ? pairs.slice(1) : pairs, view, openString);
  if (!indents) return undefined;
  // SEARCH shows what its author did to the lines inside strings: nothing, dedented them, or indented them like code.
  const strings = stringsIn(view, { start, end });
  const hasStrings = (search: string): boolean =>
    strings.every((string, index) => (index === 0 && openString ? search.startsWith(string) : search.includes(string)));
  const multiline = strings.find((string, index) => /\n\s*\S/.test(string) || (index === 0 && startsInString));
  const inner = /^[ \t]*(?=\S)/m.exec(multiline?.slice(startsInString ? 0 : multiline.indexOf('\n')) ?? '')?.[0] ?? '';
  const shifts: StringShift[] = multiline
    ? [...Array.from({ length: inner.length + 1 }, (_, length) => ({ prefix: inner.slice(0, length) })), 'like code']
    : ['like code'];
  const shift = shifts.find((each) => hasStrings(indents.move(edit.search, each)));
  if (!shift) return undefined;
  const replacement = indents.move(ended(edit.replace), shift);
  const isMoved = startsInString || replacement.trimStart() !== ended(edit.replace).trimStart();
  const asMeant = shift === shifts[0] ? ended(edit.replace) : replacement;
  const meantStrings = isMoved ? (multiline ? asMeant : '') : undefined;
  return { start, end, replacement, loose: true, meantStrings, ambiguousIndent: indents.ambiguous };
}

/** The text of each literal, as far as it lies in the span. */
function stringsIn({ shown, starts, ends, text }: View, span: Span): string[] {
  const strings: string[] = [];
  for (let index = Math.max(0, floorIndex(starts, span.start)); at(starts, index) < span.end; index++)
    if (at(shown, index).kind === 'literal' && at(ends, index) > span.start)
      strings.push(text.slice(Math.max(span.start, at(starts, index)), Math.min(span.end, at(ends, index))));
  return strings;
}

/** For the first line of the search text, and each later one that starts a statement. */
function indentPairs(view: View, search: string, offsets: Int32Array): IndentPair[] {
  const pairs: IndentPair[] = [];
  let seen = 0;
  for (const line of search.split('\n').filter((each) => each.trim())) {
    const offset = at(offsets, seen);
    const index = floorIndex(view.starts, offset);
    const indent = indentAt(view.text, offset);
    const leads = lineStart(view.text, offset) + indent.length === offset;
    const statement = view.starts[index] === offset && at(view.shown, index).startsLine;
    if (seen === 0 || (leads && statement)) pairs.push([indentAt(line, 0), indent]);
    seen += withoutWhitespace(line).length;
  }
  return pairs;
}
