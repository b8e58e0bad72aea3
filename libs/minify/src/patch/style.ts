import { hasNewline, indentAt, lineStart } from '../syntax/text';
import { isJsxChild, type Node, type Syntax, Token } from '../syntax/tree';
import { isSpacedByConvention, symbolOf } from './conventions';

/** Counts the choices that a file makes in each context, and gives the most frequent. */
class Tally {
  private readonly counts = new Map<string, Map<string, number>>();

  note(context: string, choice: string): void {
    const counts = this.counts.get(context) ?? new Map<string, number>();
    this.counts.set(context, counts.set(choice, (counts.get(choice) ?? 0) + 1));
  }

  usual(context: string): string | undefined {
    return [...(this.counts.get(context) ?? [])].sort((a, b) => b[1] - a[1])[0]?.[0];
  }
}

/** What a file most often indents a block by. */
export function indentUnit({ text, tokens, grammar }: Syntax): string {
  const tally = new Tally();
  let enclosing = '';
  for (const token of tokens) {
    if (!token.startsLine || token.kind === 'comment') continue;
    const indent = indentAt(text, token.start);
    if (indent.length > enclosing.length && indent.startsWith(enclosing))
      tally.note('indent', indent.slice(enclosing.length));
    enclosing = indent;
  }
  return tally.usual('indent') ?? grammar.language.usual.indent;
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
  private readonly tally = new Tally();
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
        for (const context of contextsOf(before, token))
          this.tally.note(context, token.kind === 'comment' ? gap.slice(0, 2) : gap && ' ');
      else if (token.startsLine && token.kind !== 'comment' && token.nodeBefore && this.setsApart(token)) {
        const blanks = /\n((?:[ \t]*\n)+)/.exec(text.slice(token.nodeBefore.last.end, token.start))?.[1] ?? '';
        this.tally.note(`apart in ${token.ancestor.type.name}`, blanks.replace(/[ \t]/g, ''));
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
    // In a Rust macro, two punctuation tokens that touch may be one operator.
    if (
      before.kind === 'punctuation' &&
      token.kind === 'punctuation' &&
      before.type.name !== ',' &&
      token.ancestor.type.name.includes('token_')
    )
      return '';
    for (const context of contextsOf(before, token)) {
      const choice = this.tally.usual(context);
      if (choice !== undefined) return choice;
    }
    if (token.kind === 'comment') return this.syntax.grammar.language.usual.beforeComment;
    return isSpacedByConvention(before, token, this.syntax.grammar.language) ? ' ' : '';
  }

  /** The blank lines before a definition or after one. Undefined anywhere else. */
  blankLines(token: Token): string | undefined {
    if (!this.setsApart(token)) return undefined;
    const usual = token.ancestor.parent ? 1 : this.syntax.grammar.language.usual.blankLinesAtTop;
    return this.tally.usual(`apart in ${token.ancestor.type.name}`) ?? '\n'.repeat(usual);
  }

  /** Spaces for tabs or tabs for spaces, where the author used the other. */
  converted(indent: string): string {
    if (this.indent !== '\t') return indent.replaceAll('\t', this.indent);
    return indent.replace(indent.replaceAll('\t', '').length % 4 === 0 ? / {4}/g : / {2}/g, '\t');
  }

  private setsApart({ nodeBefore, nodeAfter }: Token): boolean {
    if (
      !nodeBefore ||
      nodeBefore instanceof Token ||
      nodeAfter instanceof Token ||
      /attribute|decorator/.test(nodeBefore.type.name)
    )
      return false;
    const declared = (node: Node): Node =>
      node.type.name === 'export_statement' ? (node.last.parent.parent ?? node) : node;
    return [nodeBefore, nodeAfter].some((node) =>
      this.syntax.grammar.language.definitions.test(declared(node).type.name),
    );
  }
}

/** The keys under which spacing is learned, the most specific first. A general one lets `a*b` be learned from `a+b`. */
function contextsOf(before: Token, token: Token): string[] {
  if (token.kind === 'comment') return ['comment'];
  if (before.kind === 'comment') return ['after comment'];
  const ancestor = token.ancestor.type.name;
  const [left, right] = [symbolOf(token.nodeBefore), symbolOf(token.nodeAfter)];
  if (left === ',' && !right) return [`${ancestor} ,`, ','];
  // In a Rust macro or attribute, the operators on both sides tell more than the tree does.
  if (ancestor.includes('token_')) return [`${ancestor} ${before.type.name} ${token.type.name}`];
  if (
    /^(?:binary|comparison|augmented|assignment)/.test(ancestor) &&
    /^[-+*/%&|^<>=!]+$/.test(left + right) &&
    left + right !== '**'
  )
    return [`${ancestor} ${left}${right}`, `${ancestor} operator`];
  return [`${ancestor} ${left} ${right}${left || right ? '' : ` ${token.nodeAfter.type.name}`}`];
}
