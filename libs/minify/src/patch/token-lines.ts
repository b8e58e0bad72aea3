import { hasNewline } from '../syntax/text';
import { at, type Syntax, textOf, type Token } from '../syntax/tree';
import { type Aliases, emptyDocstring, renamedText, type View } from '../view/render';

/** The tokens of a view before or after an edit, in lines. A line is a statement with its continuation lines. */
export class TokenLines {
  /** The index of each line's first token, and then the number of tokens. The `end` token is a line. */
  readonly lines: number[] = [];
  readonly lineOf: Int32Array;
  /** The first token after Python's imports from `__future__`, which no other import may precede. */
  readonly afterFuture: number;

  private constructor(
    readonly syntax: Syntax,
    readonly tokens: Token[],
    /** The tokens' text, under their original names. */
    readonly texts: string[],
  ) {
    this.lineOf = new Int32Array(tokens.length);
    for (const [index, token] of tokens.entries()) {
      const before = tokens[index - 1];
      if (!before || token.inlineBody || (token.startsLine && hasNewline(syntax.text, before.end, token.start)))
        this.lines.push(index);
      this.lineOf[index] = this.lines.length - 1;
    }
    this.lines.push(tokens.length);
    const future = tokens.findLastIndex(({ type }) => type.name === '__future__');
    this.afterFuture = future < 0 ? 0 : this.first(this.line(future) + 1);
  }

  static shown({ syntax, shown, emptied }: View): TokenLines {
    const stubs = new Set(emptied.map((hideable) => hideable.first));
    return new TokenLines(
      syntax,
      shown,
      shown.map((token) => (stubs.has(token) ? emptyDocstring : textOf(syntax, token))),
    );
  }

  static edited(syntax: Syntax, names: Aliases): TokenLines {
    return new TokenLines(
      syntax,
      syntax.tokens,
      syntax.tokens.map((token) => renamedText(syntax, token, names)),
    );
  }

  get lineCount(): number {
    return this.lines.length - 1;
  }

  token(index: number): Token {
    return at(this.tokens, index);
  }

  line(index: number): number {
    return at(this.lineOf, index);
  }

  first(line: number): number {
    return at(this.lines, line);
  }

  leadsLine(index: number): boolean {
    return this.first(this.line(index)) === index;
  }

  textsOn(line: number): string[] {
    return this.texts.slice(this.first(line), this.first(line + 1));
  }
}
