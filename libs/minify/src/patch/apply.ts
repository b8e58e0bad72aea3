import type { Grammar } from '../syntax/grammar';
import { isFault, parse } from '../syntax/parse';
import { overlookedFaults } from '../syntax/strict';
import { lineStart, normalised } from '../syntax/text';
import { isPython, type Span, type Syntax, type SyntaxFault, textOf } from '../syntax/tree';
import { type Aside, asidesOf } from '../view/asides';
import { type Aliases, namesOf, type View } from '../view/render';
import { type Spelling, unmerged } from './locate';
import type { Match } from './match';
import { quoted, Refusal } from './refusal';
import { agrees } from './verify';
import { weave } from './weave';

/** What is known of the short names that an edit may use. */
export interface ShortNames {
  aliases: Aliases;
  /** Those that an earlier view may have shown, and that can no longer be told from new names. */
  stale: ReadonlySet<string>;
}

export const noShortNames: ShortNames = { aliases: new Map(), stale: new Set() };

export interface Applied {
  text: string;
  syntax?: Syntax;
  notes: string[];
}

/** Applies matches, which are in order and apart, in one spelling of a file that parses. */
export function apply(spelling: Spelling, matches: Match[], original: Syntax, names: ShortNames): Applied {
  if (spelling.view) return throughView(unmerged(spelling.view, matches), names);
  const { text, spans } = spliced(spelling.text, matches);
  const syntax = parsedStrictly(text, original);
  const used = firstNameAmong(new Set(isPython(original) ? names.aliases.values() : []), syntax, spans);
  if (used)
    throw new Refusal(
      'unsafe',
      `SEARCH has the original spelling, but REPLACE has the short name ${used}. Use the full name.`,
    );
  refuseDisplacedDocstring(original, matches, syntax);
  return { text, syntax, notes: [] };
}

/** An author who was not shown a docstring may put code above it, which would make it a mere string. */
function refuseDisplacedDocstring(original: Syntax, matches: Match[], result: Syntax): void {
  const docstrings = (syntax: Syntax): Aside[] => asidesOf(syntax).filter(({ kind }) => kind === 'docstring');
  const kept = new Set(docstrings(result).map((aside) => textOf(result, aside)));
  const lost = docstrings(original).find((aside) => !overlaps(matches, aside) && !kept.has(textOf(original, aside)));
  if (lost) {
    const advice = 'Quote the lines exactly as the view shows them, or include it in SEARCH:';
    throw new Refusal(
      'unsafe',
      `The edit would part a docstring from its header. ${advice}${quoted(textOf(original, lost))}`,
    );
  }
}

function throughView({ view, matches }: { view: View; matches: Match[] }, { aliases, stale }: ShortNames): Applied {
  const { text, spans } = spliced(view.text, matches);
  const edited = parsedStrictly(text, view.syntax);
  const restoring = new Map(isPython(view.syntax) ? [...aliases].map(([name, alias]) => [alias, name]) : []);
  const unknown = firstNameAmong(new Set([...stale].filter((name) => !restoring.has(name))), edited, spans);
  if (unknown)
    throw new Refusal(
      'unsafe',
      `${unknown} may be a short name from an earlier view. Minify the file again, or give a new name more letters.`,
    );
  refuseShiftedStrings(
    edited,
    spans.filter((_, index) => matches[index]?.reindented),
  );
  const woven = weave(view, matches, edited, restoring);
  const syntax = parse(woven.text, view.syntax.grammar);
  if (isFault(syntax) || !agrees(syntax, woven, view) || newFault(syntax, view.syntax))
    throw new Refusal(
      'unsafe',
      'The edit cannot be carried back to the original safely. Make it smaller, or quote the original text in SEARCH.',
    );
  const released = woven.released.map((aside) => textOf(view.syntax, aside)).join('\n');
  const notes = released
    ? [`The documentation of a deleted declaration went with it:${quoted(released).trimEnd()}`]
    : [];
  return { text: woven.text, syntax, notes };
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

function parsedStrictly(text: string, original: Syntax): Syntax {
  const parsed = parse(text, original.grammar);
  if (isFault(parsed)) throw unparsable(text, parsed, original.grammar);
  const fault = newFault(parsed, original);
  if (fault) throw unparsable(text, fault, original.grammar);
  return parsed;
}

function newFault(result: Syntax, original: Syntax): SyntaxFault | undefined {
  const faults = overlookedFaults(result);
  return faults.length > 0 && faults.length > overlookedFaults(original).length ? faults[0] : undefined;
}

function unparsable(text: string, { offset, problem }: SyntaxFault, { language }: Grammar): Refusal {
  const near = text
    .slice(lineStart(text, Math.max(0, lineStart(text, offset) - 1)))
    .split('\n', 3)
    .join('\n');
  const advice = 'Check the brackets and indentation of REPLACE against the lines around it.';
  return new Refusal(
    'syntax',
    `The result would not parse as ${language.name} (${problem}) near:${quoted(near)}${advice}`,
  );
}

function overlaps(spans: Span[], { start, end }: Span): boolean {
  return spans.some((span) => span.start < end && start < span.end);
}

function firstNameAmong(names: ReadonlySet<string>, syntax: Syntax, spans: Span[]): string | undefined {
  for (const token of names.size > 0 ? syntax.tokens : []) {
    const name = namesOf(token).find((span) => names.has(textOf(syntax, span)));
    if (name && overlaps(spans, token)) return textOf(syntax, name);
  }
  return undefined;
}

/** Lines that were moved sideways to fit the file may not be lines of a string, whose value that would change. */
function refuseShiftedStrings(syntax: Syntax, spans: Span[]): void {
  if (spans.length === 0) return;
  const docstrings = new Set(asidesOf(syntax).map(({ first }) => first));
  const isShifted = syntax.tokens.some(
    (token) =>
      token.kind === 'literal' &&
      !docstrings.has(token) &&
      overlaps(spans, token) &&
      textOf(syntax, token).includes('\n'),
  );
  if (isShifted)
    throw new Refusal(
      'unsafe',
      'SEARCH is not indented as the file is, and REPLACE has a string of several lines. Copy the indentation exactly.',
    );
}
