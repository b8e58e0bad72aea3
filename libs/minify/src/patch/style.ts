import { hasNewline, indentAt } from '../syntax/text';
import { type Node, type Syntax, Token } from '../syntax/tree';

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

/** How a file is laid out, learned from it. Where it shows nothing, the language's conventions hold. */
export class Style {
  private readonly habits = new Habits();
  readonly indent: string;

  constructor(private readonly syntax: Syntax) {
    const { text, tokens } = syntax;
    let enclosing = '';
    for (const [index, token] of tokens.entries()) {
      const before = tokens[index - 1];
      if (!before) continue;
      const gap = text.slice(before.end, token.start);
      if (!hasNewline(text, before.end, token.start))
        for (const situation of situations(before, token))
          this.habits.note(situation, token.kind === 'comment' ? gap.slice(0, 2) : gap && ' ');
      else if (token.startsLine && token.kind !== 'comment') {
        const indent = indentAt(text, token.start);
        if (indent.length > enclosing.length && indent.startsWith(enclosing))
          this.habits.note('indent', indent.slice(enclosing.length));
        enclosing = indent;
        if (token.closes && this.setsApart(token)) {
          const blanks = /\n((?:[ \t]*\n)+)/.exec(text.slice(token.closes.last.end, token.start))?.[1] ?? '';
          this.habits.note(`apart in ${token.joint.type.name}`, blanks.replace(/[ \t]/g, ''));
        }
      }
    }
    this.indent = this.habits.usual('indent') ?? syntax.grammar.language.usual.indent;
  }

  /** What goes between two tokens of a line that were written with nothing between them. */
  space(before: Token, token: Token): string {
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
    return isSpacedByConvention(before, token) ? ' ' : '';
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

/** The operator or keyword that a node is, if it is one. */
function markOf(node: Node | undefined): string {
  return node instanceof Token && (node.kind === 'mark' || node.kind === 'keyword') ? node.type.name : '';
}

/** From the most particular. The second lets `a*b` be learned from `a+b`. */
function situations(before: Token, token: Token): string[] {
  if (token.kind === 'comment') return ['comment'];
  if (before.kind === 'comment') return ['after comment'];
  const joint = token.joint.type.name;
  const [left, right] = [markOf(token.closes), markOf(token.opens)];
  if (left === ',' && !right) return [`${joint} ,`, ','];
  if (
    /^(?:binary|comparison|augmented|assignment)/.test(joint) &&
    /^[-+*/%&|^<>=!]+$/.test(left + right) &&
    left + right !== '**'
  )
    return [`${joint} ${left}${right}`, `${joint} operator`];
  return [`${joint} ${left} ${right}${left || right ? '' : ` ${token.opens.type.name}`}`];
}

function isSpacedByConvention(before: Token, token: Token): boolean {
  const joint = token.joint.type.name;
  const [left, right] = [markOf(token.closes), markOf(token.opens)];
  if (/^[,;:)\]]$/.test(right) && !/ternary|conditional|enhanced_for/.test(joint)) return false;
  if (/^[([]$/.test(left)) return false;
  if (/^[,;]$/.test(left)) return true;
  if (/token_|slice|keyword_argument|^default_parameter/.test(joint)) return false;
  if (
    /binary|boolean|comparison|assignment|conditional|ternary|union_|intersection_|or_pattern|send_|bounds|enhanced_for/.test(
      joint,
    )
  )
    return true;
  if (/^(?:=|:=|=>|->)$/.test(left || right) || left === ':' || (left === ')' && !right)) return true;
  if (left === '{' || right === '}')
    return left + right !== '{}' && !/dictionary|set|literal_value|use_list|initializer$/.test(joint);
  if (/^\w/.test(left)) return !/^(?:function|func|fn|pub|map|super|this)$/.test(left) && right !== '.';
  if (token.type.name === '{') return !/literal_value|use_list/.test(token.opens.type.name) && !left.endsWith(':');
  // What is left: a word after a bracket, as in `List<T> name`, and in Go a result after the parameters.
  return (
    !left &&
    (token.kind === 'keyword' || (!right && (token.kind === 'word' || before.parent.type.name === 'parameter_list')))
  );
}
