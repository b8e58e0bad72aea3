import { at, type Token } from '../syntax/tree';
import type { Alignment } from './align';
import {
  type Brackets,
  bracketsIn,
  isAttribute,
  loosestOperators,
  type Range,
  startsNextElement,
} from './break-points';
import type { Separator } from './layout';
import type { TokenLines } from './token-lines';
import type { Style } from './style';

/** A token to start a line with, and that line's indentation. */
type Break = [index: number, indent: string];

/** Wrapping looks at a line once for each level of its brackets. Generated code can have thousands. */
const deepestIndent = 80;

/**
 * Breaks the lines that an edit made too long for the file, where a formatter would. A view joins lines, so an edit
 * in its manner says nothing about where they break. Only white space changes: no comma or bracket is added.
 */
export function wrapLongLines({ edited, old, source }: Alignment, separators: Separator[], style: Style): void {
  const wrapper = new LineWrapper(edited, separators, style);
  const wasLong = (index: number): boolean =>
    at(source, index) >= 0 && style.isOnLongLine(old.token(at(source, index)));
  let [start, changed] = [0, false];
  for (let end = 1; end < separators.length; end++) {
    changed ||= old.texts[at(source, end - 1)] !== edited.texts[end - 1];
    if (at(separators, end).kind === 'space') continue;
    // A line that was too long before is its author's choice, unless the edit gave it brackets to break in.
    const hasNewBracket = (): boolean =>
      edited.texts.slice(start, end).some((word, step) => word === '(' && at(source, start + step) < 0);
    if (changed && (!(wasLong(start) || wasLong(end - 1)) || hasNewBracket())) wrapper.wrap([start, end]);
    [start, changed] = [end, false];
  }
}

class LineWrapper {
  private readonly language: string;
  private readonly isScript: boolean;

  constructor(
    private readonly edited: TokenLines,
    private readonly separators: Separator[],
    private readonly style: Style,
  ) {
    this.language = edited.syntax.grammar.language.name;
    this.isScript = /script|tsx/.test(this.language);
  }

  wrap(line: Range): void {
    const [start, end] = line;
    if (this.width(line) <= this.style.width || at(this.separators, start).space.length > deepestIndent) return;
    const breaks = this.breaksIn(line);
    if (breaks.length === 0) return;
    for (const [index, space] of breaks) this.separators[index] = { kind: 'break', blanks: '', space };
    const starts = [start, ...breaks.map(([index]) => index)];
    for (const [step, index] of starts.entries()) this.wrap([index, starts[step + 1] ?? end]);
  }

  /** Tries commas, operators, a chain of calls, an assignment and brackets, in that order. */
  private breaksIn(line: Range): Break[] {
    const [start, end] = line;
    const indent = at(this.separators, start).space;
    const deeper = indent + this.style.indent;
    const { pairs, outside } = bracketsIn(this.edited.tokens, line);
    const points = outside.filter(({ index }) => index > start && this.canBreak(index));
    const before = (tokens: Token[], space: string): Break[] => tokens.map(({ index }) => [index, space]);
    const continues = this.edited.token(start).breakable;

    const elements = points.filter(startsNextElement);
    if (continues && elements.length > 0) return before(elements, indent);

    const value = points.findLast(
      ({ index }) => /^=>?$/.test(this.text(index - 1)) && !/^[([{]$/.test(this.text(index)),
    );
    const fitsBelow = value && deeper.length + this.width([value.index, end]) - 1 <= this.style.width;
    if (value && this.text(value.index - 1) === '=>' && (fitsBelow || value.nodeAfter.type.name.startsWith('ternary')))
      return before([value], deeper);

    const operators = loosestOperators(points, !this.isScript);
    const [operator] = operators;
    if (operator) {
      const isConditional = this.isScript && this.text(operator.index) === '?';
      // JavaScript's formatters keep a simple condition on the line of its assignment.
      const staysUp = isConditional && !operator.nodeBefore?.type.name.startsWith('binary');
      if (this.isScript && value && value.index < operator.index && !staysUp) return before([value], deeper);
      const isAligned =
        continues && !isConditional && (this.language === 'python' || /^(?:[([]|=>?)$/.test(this.text(start - 1)));
      return before(operators, isAligned ? indent : deeper);
    }

    const calls = points.filter(({ index }) => /^\??\.$/.test(this.text(index)) && this.text(index + 2) === '(');
    const afterCall = calls.filter(({ index }) => index > (pairs[0]?.[0] ?? end));
    if (this.language === 'python' && afterCall.length > 1) return before(afterCall, indent);
    if (this.language !== 'python' && calls.length > 1 && afterCall.length > 0) return before(calls, deeper);

    const list = this.listToOpen(pairs, start, value !== undefined);
    const prefersValue = !list || this.language === 'rust' || this.language === 'java';
    if (value && fitsBelow && prefersValue) return before([value], deeper);
    return list ? this.opened(list, indent) : [];
  }

  /** A declaration's parameters, or else the last brackets that open within the width. */
  private listToOpen(pairs: Brackets[], start: number, assigns: boolean): Brackets | undefined {
    const lists = pairs.filter(([open, close]) => close > open + 1 && this.canBreak(open + 1) && this.canBreak(close));
    const fitting = lists.filter(([open]) => this.width([start, open + 1]) <= this.style.width);
    const isParameters = ([open]: Brackets): boolean =>
      !assigns && this.text(open) === '(' && this.edited.token(open).parent.type.name.endsWith('parameters');
    const list = fitting.findLast(isParameters) ?? fitting.at(-1) ?? lists[0];
    if (!list || !this.isScript || this.text(list[0]) !== '(') return list;
    // An object that ends the arguments opens on their line: `f(a, {`.
    const last = bracketsIn(this.edited.tokens, [list[0] + 1, list[1]]).pairs.findLast(
      ([open]) => this.text(open) === '{',
    );
    const isLast = last && (last[1] + 1 === list[1] || (last[0] === list[0] + 1 && this.text(last[1] + 1) === ':'));
    return (isLast ? this.listToOpen([last], start, true) : undefined) ?? list;
  }

  /** One element to a line. Python's and Java's formatters first try all on one, and Java's leaves the closing bracket there. */
  private opened([open, close]: Brackets, indent: string): Break[] {
    const { outside } = bracketsIn(this.edited.tokens, [open + 1, close]);
    const isTag = this.text(open) === '<' && this.edited.token(open).parent.type.name.startsWith('jsx');
    const packs = this.language === 'python' || this.language === 'java';
    const startsLine = (token: Token): boolean =>
      isTag ? isAttribute(token) : token.index === open + 1 || (!packs && startsNextElement(token));
    const breaks = outside
      .filter((token) => startsLine(token) && this.canBreak(token.index))
      .map(({ index }): Break => [index, indent + this.style.indent]);
    return breaks.length === 0 || this.language === 'java' ? breaks : [...breaks, [close, indent]];
  }

  /** Up to a trailing comment, or the end of a string's first line. Stops counting once past the limit. */
  private width([start, end]: Range): number {
    let sum = 0;
    for (let index = start; index < end && sum <= this.style.width + 1; index++) {
      if (this.edited.token(index).kind === 'comment') break;
      const { space, kept } = at(this.separators, index);
      const lineEnd = this.text(index).indexOf('\n');
      sum += space.replaceAll('\t', '    ').length + (kept?.inline.length ?? 0);
      if (lineEnd >= 0) return sum + lineEnd;
      sum += this.text(index).length;
    }
    return sum;
  }

  private canBreak(index: number): boolean {
    const { breakable, kind } = this.edited.token(index);
    return breakable && kind !== 'comment' && !at(this.separators, index).kept?.inlineComments.length;
  }

  private text(index: number): string {
    return this.edited.texts[index] ?? '';
  }
}
