import { isParseError, parseFile, parseVersion } from '../syntax/parse';
import { extraSyntaxErrors } from '../syntax/strict';
import { lineStart, normalised } from '../syntax/text';
import { isPython, type Span, type Syntax, type ParseError, textOf } from '../syntax/tree';
import type { Aliases, View } from '../view/render';
import {
  type Edited,
  firstNameAmong,
  refuseCapturedLines,
  refuseDisplacedDocstring,
  refuseShiftedStrings,
} from './checks';
import { type Rendering, withoutTransforms } from './locate';
import type { Match } from './match';
import { quoted, Refusal } from './refusal';
import { sharedEnds } from './sequences';
import { withoutStackedDocs } from './stacked-docs';
import { matchesEditedView } from './verify';
import { reprint } from './reprint';

/** The short names that an edit may use, and those that it may not. */
export interface ShortNames {
  aliases: Aliases;
  /** Short names that an earlier view may have shown but this one does not. They cannot be told from new names. */
  stale: ReadonlySet<string>;
}

export const noShortNames: ShortNames = { aliases: new Map(), stale: new Set() };

export interface Applied {
  text: string;
  syntax?: Syntax;
  notes: string[];
}

/** Applies sorted matches that do not overlap, in one rendering of a file that parses. */
export function apply(rendering: Rendering, matches: Match[], original: Syntax, names: ShortNames): Applied {
  if (matches.some(({ ambiguousIndent }) => ambiguousIndent))
    throw new Refusal(
      'unsafe',
      'SEARCH is not indented as the file is, so it is unclear which block each line of REPLACE belongs to. Copy the indentation exactly.',
    );
  if (!rendering.view) return asWritten(original, matches, names);
  const { view } = rendering;
  const merging = view.selection.has('merge-imports') ? (['merge-imports'] as const) : [];
  try {
    return throughView(withoutTransforms(view, matches, merging), names);
  } catch (error) {
    // The grammar may stumble over valid code once it is minified. That is no fault of an edit to another line.
    const isUnparsable =
      error instanceof Refusal && error.reason === 'syntax' && isParseError(parseVersion(view.text, original));
    if (!isUnparsable) throw error;
    return throughView(withoutTransforms(view, matches, [...merging, 'join-lines', 'operator-spaces']), names);
  }
}

function asWritten(original: Syntax, matches: Match[], names: ShortNames): Applied {
  const unchecked = matches.every((match) => changesOnlyUnparsed(original, match));
  const edited = parseEdited(original.text, matches, original, unchecked);
  const used = firstNameAmong(new Set(isPython(original) ? names.aliases.values() : []), edited);
  if (used)
    throw new Refusal(
      'unsafe',
      `SEARCH has the original spelling, but REPLACE has the short name ${used}. Use the full name.`,
    );
  refuseDisplacedDocstring(original, edited);
  refuseCapturedLines(
    original.tokens,
    original.tokens.map(({ start }) => start),
    edited,
  );
  const { syntax } = edited;
  const notes =
    unchecked && syntax.unparsed.length > 0
      ? ['The edited statement did not parse, so its syntax was not checked.']
      : [];
  return { text: syntax.text, syntax, notes };
}

function changesOnlyUnparsed({ text, unparsed }: Syntax, { start, end, replacement }: Match): boolean {
  const [head, tail] = sharedEnds(text.slice(start, end), replacement);
  return unparsed.some((span) => span.start <= start + head && end - tail <= span.end);
}

function throughView({ view, matches }: { view: View; matches: Match[] }, { aliases, stale }: ShortNames): Applied {
  const edited = parseEdited(view.text, matches, view.syntax);
  const restoring = new Map(isPython(view.syntax) ? [...aliases].map(([name, alias]) => [alias, name]) : []);
  const unknown = firstNameAmong(new Set([...stale].filter((name) => !restoring.has(name))), edited);
  if (unknown)
    throw new Refusal(
      'unsafe',
      `${unknown} may be a short name from an earlier view. Minify the file again, or give a new name more letters.`,
    );
  refuseShiftedStrings(edited);
  refuseCapturedLines(view.shown, view.starts, edited);
  const reprinted = reprint(view, matches, edited.syntax, restoring);
  const syntax = parseVersion(reprinted.text, view.syntax);
  if (isParseError(syntax) || !matchesEditedView(syntax, reprinted, view) || newSyntaxError(syntax, view.syntax))
    throw new Refusal(
      'unsafe',
      'The edit cannot be carried back to the original safely. Make it smaller, or quote the original text in SEARCH.',
    );
  const result = withoutStackedDocs(view, syntax);
  const deletedDocs = reprinted.deletedDocs.map((hideable) => textOf(view.syntax, hideable)).join('\n');
  const notes = deletedDocs
    ? [`The documentation of a deleted declaration went with it:${quoted(deletedDocs).trimEnd()}`]
    : [];
  return { text: result.text, syntax: result, notes };
}

/** The text with the replacements made, and where they lie in it. */
export function spliced(text: string, matches: Match[]): { text: string; spans: Span[] } {
  const spans: Span[] = [];
  let [result, from] = ['', 0];
  for (const { start, end, replacement } of matches) {
    result += text.slice(from, start);
    spans.push({ start: result.length, end: result.length + replacement.length });
    result += replacement;
    from = end;
  }
  return { text: normalised(result + text.slice(from)), spans };
}

/** With `unchecked`, a statement that the grammar rejects may be replaced by another that it rejects. */
function parseEdited(before: string, matches: Match[], original: Syntax, unchecked = false): Edited {
  const { text, spans } = spliced(before, matches);
  const syntax = unchecked ? parseFile(text, original.grammar) : parseVersion(text, original);
  if (isParseError(syntax)) throw unparsable(text, syntax, original);
  const syntaxError = newSyntaxError(syntax, original);
  if (syntaxError) throw unparsable(text, syntaxError, original);
  return { syntax, matches, spans };
}

function newSyntaxError(result: Syntax, original: Syntax): ParseError | undefined {
  const syntaxErrors = extraSyntaxErrors(result);
  return syntaxErrors.length > 0 && syntaxErrors.length > extraSyntaxErrors(original).length
    ? syntaxErrors[0]
    : undefined;
}

function unparsable(text: string, { offset, problem }: ParseError, original: Syntax): Refusal {
  const { language } = original.grammar;
  const near = text
    .slice(lineStart(text, Math.max(0, lineStart(text, offset) - 1)))
    .split('\n', 3)
    .join('\n');
  const changed = original.unparsed.find((span) => !text.includes(textOf(original, span)));
  const advice = changed
    ? `This statement did not parse before either. Change it in a block of its own, which quotes nothing else:${quoted(textOf(original, changed))}`
    : 'Check the brackets and indentation of REPLACE against the lines around it.';
  return new Refusal(
    'syntax',
    `The result would not parse as ${language.name} (${problem}) near:${quoted(near)}${advice}`,
  );
}
