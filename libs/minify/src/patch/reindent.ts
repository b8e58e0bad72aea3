import { type ScannedLine, scanLines } from '../syntax/scan';
import { at, isPython } from '../syntax/tree';
import type { View } from '../view/render';
import type { Edit } from './match';
import { indentUnit } from './style';

/** The indentation of a statement in SEARCH, and that of the line which it matched. */
export type IndentPair = [written: string, shown: string];

/** How the lines inside strings are moved: all by the same prefix, which may be empty, or as the code is. */
export type StringShift = { prefix: string } | 'like code';

export interface Reindented {
  /** Moves the lines of REPLACE, or of SEARCH, to where they belong. */
  move: (text: string, strings: StringShift) => string;
  /** The indentation could also be read another way, which would give another program. */
  ambiguous: boolean;
}

/**
 * Works out how an edit's indentation maps to the view's. Undefined if SEARCH nests its lines differently.
 * If the edit starts inside a string, `openString` is that string's lines above it.
 */
export function reindentation(edit: Edit, pairs: IndentPair[], view: View, openString: string): Reindented | undefined {
  const { language } = view.syntax.grammar;
  const python = isPython(view.syntax);
  const unit = view.selection.has('dedent') ? ' ' : indentUnit(view.syntax);
  const scan = (text: string): ScannedLine[] =>
    scanLines(openString + text, language).filter(({ start }) => start >= openString.length);
  const statementsOf = (text: string): ScannedLine[] => statementLines(scan(text), python);
  const replaced = statementsOf(edit.replace);
  const [first, ...later] = pairs as [IndentPair, ...IndentPair[]];

  if (later.every(([written, shown]) => written === shown)) {
    if (first[0] === first[1]) return { move: (text) => text, ambiguous: false };
    if (first[0] === '' && !openString && (later.length > 0 || continuesInPlace(replaced, first[1], python))) {
      // A block that is dedented and indented by four can look like one in a file that is indented by two.
      const mayBeDedented = later.length > 0 && later.every(([written]) => written.length === 4 && first[1].length < 4);
      return {
        move: (text) => (/^\S/.test(text) ? first[1] + text : text),
        ambiguous: python && mayBeDedented && replaced.slice(1).some(({ indent }) => indent === ''),
      };
    }
  }

  const known = new Map(pairs);
  const sorted = [...known].sort(([a], [b]) => a.length - b.length);
  const keepsOrder = sorted.every(([, shown], index) => shown.length > (sorted[index - 1]?.[1].length ?? -1));
  if (!keepsOrder || pairs.some(([written, shown]) => known.get(written) !== shown)) return undefined;

  const [least, most] = [at(sorted, 0), at(sorted, sorted.length - 1)];
  const steps =
    least === most
      ? possibleSteps(least, unit, [statementsOf(edit.search), replaced])
      : [((most[0].length - least[0].length) * unit.length) / (most[1].length - least[1].length)];
  const widthOf = (written: string, step: number): number => {
    const [base, shown] = sorted.findLast(([indent]) => indent.length <= written.length) ?? least;
    return shown.length + Math.round(((written.length - base.length) * unit.length) / step);
  };
  const outer = replaced.filter(({ indent }) => indent.length < least[0].length);
  const fitting = steps.filter((step) => outer.every(({ indent }) => widthOf(indent, step) >= 0));
  const step = fitting[0] ?? at(steps, 0);
  const moved = (written: string): string =>
    known.get(written) ?? unit.charAt(0).repeat(Math.max(0, widthOf(written, step)));
  const depths = new Set([...known.keys(), ...replaced.map(({ indent }) => indent)]);
  const mergesDepths = new Set([...depths].map(moved)).size < depths.size;
  // After a lone unindented statement, a definition may be meant beside it or at the top of the file.
  const mayBeTopLevel =
    pairs.length === 1 &&
    first[0] === '' &&
    !isDefinition(replaced[0]) &&
    replaced.some((line) => !line.indent && isDefinition(line));
  return {
    move: (text, strings) =>
      scan(text)
        .map(({ start, end, indent, inString, inComment }) => {
          const rest = (openString + text).slice(start + indent.length, end);
          if (!rest.trim()) return indent + rest;
          if (inString && strings !== 'like code') return strings.prefix + indent + rest;
          // The stars of a block comment stand one space in, whatever the unit.
          return (inComment && /^ +\*/.test(indent + rest) ? `${moved(indent.slice(1))} ` : moved(indent)) + rest;
        })
        .join(''),
    ambiguous: python && (mergesDepths || mayBeTopLevel || (outer.length > 0 && fitting.length !== 1)),
  };
}

/** In Python, the lines whose indentation has a meaning. Elsewhere, all lines of code. */
function statementLines(lines: ScannedLine[], python: boolean): ScannedLine[] {
  // An edit may start inside brackets that it does not show.
  const outermost = lines.reduce((least, { depth }) => Math.min(least, depth), 0);
  return lines.filter(({ code, inString }, index) => {
    const before = lines[index - 1];
    const continues = python && before && (before.depth > outermost || before.code.endsWith('\\'));
    return code && !inString && !continues;
  });
}

const opensBlock = (line: ScannedLine | undefined): boolean => /(?:[:{([]|(?<!\/)>)$/.test(line?.code ?? '');
const isDefinition = (line: ScannedLine | undefined): boolean => /^(?:@|(?:async )?def |class )/.test(line?.code ?? '');

/** Whether only the first line lacks its indentation, as when an edit starts at the first character of a line. */
function continuesInPlace([first, ...rest]: ScannedLine[], shown: string, python: boolean): boolean {
  const [second] = rest;
  if (!second || first?.indent || rest.some(({ indent }) => indent === '')) return false;
  return opensBlock(first) ? second.indent.length > shown.length : python || second.indent.length >= shown.length;
}

/** How many characters the edit's author may indent a block by, the likeliest first. */
function possibleSteps([base, shown]: IndentPair, unit: string, texts: ScannedLine[][]): number[] {
  const seen = texts.flatMap((lines) =>
    lines.flatMap((line, index) => {
      const step = (lines[index + 1]?.indent.length ?? 0) - line.indent.length;
      return step > 0 && opensBlock(line) ? step : [];
    }),
  );
  if (seen.length > 0) return [...new Set(seen)];
  const indents = texts.flat().map(({ indent }) => indent);
  if (indents.some((indent) => indent.includes('\t'))) return [1];
  const usual = unit === '\t' ? [4, 2] : [...new Set([unit.length, 4, 2, 3, 8])];
  const dividing = usual.filter((step) => indents.every(({ length }) => (length - base.length) % step === 0));
  // An edit is seldom nested deeper than the code that it quotes.
  const likely = dividing.filter((step) => base.length / step <= shown.length / unit.length);
  return [likely, dividing].find(({ length }) => length > 0) ?? [1];
}
