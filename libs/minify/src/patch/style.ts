import { hasNewline, indentAt, lineStart } from '../syntax/text';
import { isJsxChild, type Node, type Syntax, Token } from '../syntax/tree';
import { isSpacedByConvention, markOf } from './conventions';

/** Counts what a file does in each situation, and tells what it does most. */
class Habits {
  private readonly counts = new Map<string, Map<string, number>>();

  note(situation: string, habit: string): void {
    const counts = this.counts.get(situation) ?? new Map<string, number>();
    this.counts.set(situation, counts.set(habit, (counts.get(habit) ?? 0) + 1));
  }

  usual(situation: string): string | undefined {
    return [...(this.counts.get(situation) ?? [])].sort((a, b) => b[1] - a[1])[0]?.[0];
  }
}

/** What a file most often indents a block by. */
export function indentUnit({ text, tokens, grammar }: Syntax): string {
  const habits = new Habits();
  let enclosing = '';
  for (const token of tokens) {
    if (!token.startsLine || token.kind === 'comment') continue;
    const indent = indentAt(text, token.start);
    if (indent.length > enclosing.length && indent.startsWith(enclosing))
      habits.note('indent', indent.slice(enclosing.length));
    enclosing = indent;
  }
  return habits.usual('indent') ?? grammar.language.usual.indent;
}

/** The language's usual limit, or the next common one that the file's code keeps to. */
function lineWidth({ text, tokens, grammar }: Syntax): number {
  const lengths: number[] = [];
  let [start, longestToken] = [0, 0];
  for (const [index, token] of tokens.entries()) {
    longestToken = Math.max(longestToken, token.end - token.start);
    const next = tokens[index + 1];
    if (!next || !hasNewline(text, token.end, next.start)) continue;
    // No formatter can shorten a long string or comment.
    if (longestToken < 30 && token.kind !== 'comment') lengths.push(token.end - start);
    [start, longestToken] = [lineStart(text, next.start), 0];
  }
  const keepsTo = (width: number): boolean => lengths.filter((length) => length > width).length <= lengths.length / 500;
  const { width: usual } = grammar.language.usual;
  return [usual, 100, 120].find((width) => width >= usual && keepsTo(width)) ?? Infinity;
}

/** How a file is laid out, learned from it. Where it shows nothing, the language's conventions hold. */
export class Style {
  private readonly habits = new Habits();
  readonly indent: string;
  /** How long a line may be. */
  readonly width: number;

  constructor(private readonly syntax: Syntax) {
    const { text, tokens } = syntax;
    for (const [index, token] of tokens.entries()) {
      const before = tokens[index - 1];
      if (!before) continue;
      const gap = text.slice(before.end, token.start);
      if (!hasNewline(text, before.end, token.start))
        for (const situation of situations(before, token))
          this.habits.note(situation, token.kind === 'comment' ? gap.slice(0, 2) : gap && ' ');
      else if (token.startsLine && token.kind !== 'comment' && token.closes && this.setsApart(token)) {
        const blanks = /\n((?:[ \t]*\n)+)/.exec(text.slice(token.closes.last.end, token.start))?.[1] ?? '';
        this.habits.note(`apart in ${token.joint.type.name}`, blanks.replace(/[ \t]/g, ''));
      }
    }
    this.indent = indentUnit(syntax);
    this.width = lineWidth(syntax);
  }

  isOnLongLine({ start }: Token): boolean {
    const { text } = this.syntax;
    return text.indexOf('\n', start) - lineStart(text, start) > this.width;
  }

  /** What goes between two tokens of a line that were written with nothing between them. */
  space(before: Token, token: Token): string {
    if (isJsxChild(token)) return '';
    // In a Rust macro, two marks that touch may be one operator.
    if (
      before.kind === 'mark' &&
      token.kind === 'mark' &&
      before.type.name !== ',' &&
      token.joint.type.name.includes('token_')
    )
      return '';
    for (const situation of situations(before, token)) {
      const habit = this.habits.usual(situation);
      if (habit !== undefined) return habit;
    }
    if (token.kind === 'comment') return this.syntax.grammar.language.usual.beforeComment;
    return isSpacedByConvention(before, token, this.syntax.grammar.language) ? ' ' : '';
  }

  /** The blank lines before a definition or after one. Undefined anywhere else. */
  blankLines(token: Token): string | undefined {
    if (!this.setsApart(token)) return undefined;
    const usual = token.joint.parent ? 1 : this.syntax.grammar.language.usual.blankLinesAtTop;
    return this.habits.usual(`apart in ${token.joint.type.name}`) ?? '\n'.repeat(usual);
  }

  /** Spaces for tabs or tabs for spaces, where the author used the other. */
  converted(indent: string): string {
    if (this.indent !== '\t') return indent.replaceAll('\t', this.indent);
    return indent.replace(indent.replaceAll('\t', '').length % 4 === 0 ? / {4}/g : / {2}/g, '\t');
  }

  private setsApart({ closes, opens }: Token): boolean {
    if (!closes || closes instanceof Token || opens instanceof Token || /attribute|decorator/.test(closes.type.name))
      return false;
    const declared = (node: Node): Node =>
      node.type.name === 'export_statement' ? (node.last.parent.parent ?? node) : node;
    return [closes, opens].some((node) => this.syntax.grammar.language.definitions.test(declared(node).type.name));
  }
}

/** From the most particular. The second lets `a*b` be learned from `a+b`. */
function situations(before: Token, token: Token): string[] {
  if (token.kind === 'comment') return ['comment'];
  if (before.kind === 'comment') return ['after comment'];
  const joint = token.joint.type.name;
  const [left, right] = [markOf(token.closes), markOf(token.opens)];
  if (left === ',' && !right) return [`${joint} ,`, ','];
  // In a Rust macro or attribute, the operators on both sides tell more than the tree does.
  if (joint.includes('token_')) return [`${joint} ${before.type.name} ${token.type.name}`];
  if (
    /^(?:binary|comparison|augmented|assignment)/.test(joint) &&
    /^[-+*/%&|^<>=!]+$/.test(left + right) &&
    left + right !== '**'
  )
    return [`${joint} ${left}${right}`, `${joint} operator`];
  return [`${joint} ${left} ${right}${left || right ? '' : ` ${token.opens.type.name}`}`];
}
