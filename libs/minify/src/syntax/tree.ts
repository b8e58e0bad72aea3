import type { Grammar, Kind, NodeType } from './grammar';

export interface Span {
  start: number;
  end: number;
}

export class Node {
  /** Its first and last token that is not a comment. */
  first!: Token;
  last!: Token;
  readonly depth: number;

  constructor(
    readonly type: NodeType,
    readonly parent: Node | undefined,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

export class Token extends Node implements Span {
  /** The smallest node that holds both this token and the code before it. */
  ancestor: Node;
  /** The child of `ancestor` that starts with this token, and the child that ends just before it. */
  nodeAfter: Node = this;
  nodeBefore: Node | undefined = undefined;
  /** It is the first code on its line, and that line does not continue the one before. */
  startsLine = false;
  /** Python: it starts a block on the line of the block's header. */
  inlineBody = false;
  /** A line break may be put before it, or taken away, with no change of meaning. */
  breakable = false;
  /** Python: how many blocks its statement lies in. */
  level = 0;
  /** Python: the names inside an f-string's braces. */
  names: Span[] | undefined = undefined;

  constructor(
    type: NodeType,
    override readonly parent: Node,
    readonly kind: Kind,
    readonly index: number,
    readonly start: number,
    readonly end: number,
  ) {
    super(type, parent);
    this.ancestor = parent;
    this.first = this.last = this;
  }
}

/** A parsed file. Only white space and line continuations lie between its tokens; the last is an empty `end` token. */
export interface Syntax {
  grammar: Grammar;
  text: string;
  tokens: Token[];
  /** The lines of each statement that the grammar rejects. */
  unparsed: Span[];
  /** It parses only with the language's workarounds. */
  usesWorkarounds: boolean;
}

export interface ParseError {
  offset: number;
  problem: string;
  /** It was tree-sitter that rejected the text, and not one of our own checks. */
  byGrammar?: boolean;
}

/** The element at an index that is known to be in range. Throws if it is not. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const element = list[index];
  if (element === undefined) throw new RangeError(`There is no element ${index} among ${list.length}.`);
  return element;
}

export function textOf({ text }: Pick<Syntax, 'text'>, span: Span): string {
  return text.slice(span.start, span.end);
}

export function isPython({ grammar }: Syntax): boolean {
  return grammar.language.name === 'python';
}

/** The index of the last element that is at most `value`, or -1. */
export function floorIndex(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (at(sorted, middle) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function nextCode({ tokens }: Syntax, token: Token): Token {
  let index = token.index + 1;
  while (at(tokens, index).kind === 'comment') index++;
  return at(tokens, index);
}

/** Whether a token starts a child of a JSX element, or its closing tag. A space before it would be part of the page. */
export function isJsxChild(token: Token): boolean {
  return token.ancestor.type.name === 'jsx_element';
}

/** A comment or an unparsed statement, which keeps the line breaks on both its sides. */
export function keepsLineBreaks({ kind, type }: Token): boolean {
  return kind === 'comment' || type.name === 'unparsed';
}
