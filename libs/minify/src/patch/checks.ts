import { at, floorIndex, isPython, type Span, type Syntax, textOf, type Token } from '../syntax/tree';
import { type Hideable, hideablesOf } from '../view/hideables';
import { namesOf } from '../view/render';
import type { Match } from './match';
import { quoted, Refusal } from './refusal';

/** A text after an edit, parsed, with each match and the span that its replacement now has. */
export interface Edited {
  syntax: Syntax;
  matches: Match[];
  spans: Span[];
}

function overlaps(spans: Span[], { start, end }: Span): boolean {
  return spans.some((span) => span.start < end && start < span.end);
}

/** The first of these names that a replacement uses. */
export function firstNameAmong(names: ReadonlySet<string>, { syntax, spans }: Edited): string | undefined {
  for (const token of names.size > 0 ? syntax.tokens : []) {
    const name = namesOf(token).find((span) => names.has(textOf(syntax, span)));
    if (name && overlaps(spans, token)) return textOf(syntax, name);
  }
  return undefined;
}

/** An author who was not shown a docstring may put code above it, which would make it a mere string. */
export function refuseDisplacedDocstring(original: Syntax, { syntax: result, matches }: Edited): void {
  const docstrings = (syntax: Syntax): Hideable[] => hideablesOf(syntax).filter(({ kind }) => kind === 'docstring');
  const kept = new Set(docstrings(result).map((hideable) => textOf(result, hideable)));
  const lost = docstrings(original).find(
    (hideable) => !overlaps(matches, hideable) && !kept.has(textOf(original, hideable)),
  );
  if (lost) {
    const advice = 'Quote the lines exactly as the view shows them, or include it in SEARCH:';
    throw new Refusal(
      'unsafe',
      `The edit would part a docstring from its header. ${advice}${quoted(textOf(original, lost))}`,
    );
  }
}

/** Moving the lines of a replacement sideways must not change the value of a string among them. */
export function refuseShiftedStrings({ syntax, matches, spans }: Edited): void {
  if (matches.every(({ meantStrings }) => meantStrings === undefined)) return;
  const docstrings = new Set(hideablesOf(syntax).map(({ first }) => first));
  const strings = syntax.tokens.filter((token) => token.kind === 'literal' && !docstrings.has(token));
  for (const [index, { meantStrings }] of matches.entries()) {
    const span = at(spans, index);
    const isShifted = ({ start, end }: Span): boolean => {
      const part = syntax.text.slice(Math.max(start, span.start), Math.min(end, span.end));
      return (part.includes('\n') || start < span.start) && !meantStrings?.includes(part);
    };
    if (meantStrings !== undefined && strings.some(isShifted))
      throw new Refusal(
        'unsafe',
        'SEARCH is not indented as the file is, and REPLACE has a string of several lines. Copy the indentation exactly.',
      );
  }
}

/**
 * Python: a replacement that indents by less than the file can open a block that takes in the lines below it.
 * `tokens` are those of the text before the edit, and `starts` their offsets in it.
 */
export function refuseCapturedLines(tokens: Token[], starts: number[], { syntax, matches, spans }: Edited): void {
  if (!isPython(syntax)) return;
  const newStarts = syntax.tokens.map(({ start }) => start);
  for (const [index, { end }] of matches.entries()) {
    let next = floorIndex(starts, end - 1) + 1;
    while (tokens[next] && (at(tokens, next).kind === 'comment' || !at(tokens, next).startsLine)) next++;
    const start = starts[next];
    if (start === undefined || start >= (matches[index + 1]?.start ?? Infinity)) continue;
    const now = syntax.tokens[floorIndex(newStarts, start - end + at(spans, index).end)];
    if (now && now.level > at(tokens, next).level)
      throw new Refusal(
        'unsafe',
        'REPLACE indents by another width than the file, so the lines below it would fall into its block. Indent it as the file is shown.',
      );
  }
}
