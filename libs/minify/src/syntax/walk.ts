import type { TreeCursor } from 'web-tree-sitter';
import type { Grammar, Kind, NodeType } from './grammar';
import { at, Node, type Span, Token } from './tree';

const unnamed: NodeType = { name: '', joinable: false };
const formatted = /[rR]?[fFtT]/y;

/** Copies a tree out of WebAssembly, in one pass and without recursion. Each cursor call is costly, so it makes few. */
export function tokensOf(cursor: TreeCursor, text: string, grammar: Grammar): Token[] {
  const root = new Node(at(grammar.types, cursor.nodeTypeId), undefined);
  const list = new TokenList(text, root, grammar.language.name === 'python');
  let parent = root;
  let more = cursor.gotoFirstChild();
  while (more) {
    const type = at(grammar.types, cursor.nodeTypeId);
    if (!type.kind && cursor.gotoFirstChild()) {
      parent = new Node(type, parent);
      continue;
    }
    const start = cursor.startIndex;
    const spelledOut = type.kind === 'mark' && text.startsWith(type.name, start);
    const token = list.add(type, parent, start, spelledOut ? start + type.name.length : cursor.endIndex);
    if (token?.kind === 'literal' && list.python && isFormatted(text, start)) token.names = namesIn(cursor);
    while (!(more = cursor.gotoNextSibling()) && parent.parent) {
      cursor.gotoParent();
      parent = list.leave(parent, parent.parent);
    }
  }
  return list.finish();
}

function isFormatted(text: string, start: number): boolean {
  formatted.lastIndex = start;
  return formatted.test(text);
}

function namesIn(cursor: TreeCursor): Span[] {
  return cursor.currentNode
    .descendantsOfType('identifier')
    .map(({ startIndex, endIndex }) => ({ start: startIndex, end: endIndex }));
}

class TokenList {
  private readonly tokens: Token[] = [];
  private covered = 0;
  private lastCode: Token | undefined;
  /** The outermost node that the walk has been in since the last code token, and the child it came out of. */
  private joint: Node;
  private closed: Node | undefined;

  constructor(
    private readonly text: string,
    private readonly root: Node,
    readonly python: boolean,
  ) {
    this.joint = root;
  }

  add(type: NodeType, parent: Node, start: number, end: number): Token | undefined {
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    if (end === start || type.name === 'line_continuation') return undefined;
    if (start > this.covered) this.addUnlisted(start, parent);
    if (type.kind === 'comment' && this.python) this.addCommentLines(type, parent, start, end);
    else return this.push(type, parent, type.kind ?? this.kindOf(type, start), start, end);
    return undefined;
  }

  leave(node: Node, parent: Node): Node {
    if (node === this.joint && this.lastCode) {
      node.last = this.lastCode;
      this.closed = node;
      this.joint = parent;
    }
    return parent;
  }

  finish(): Token[] {
    this.addUnlisted(this.text.length, this.root);
    this.push(unnamed, this.root, 'end', this.text.length, this.text.length);
    return this.tokens;
  }

  private kindOf({ name }: NodeType, start: number): Kind {
    if (/^(?:number|integer|float)$|(?:integer|int|float|floating_point|imaginary)_literal$/.test(name))
      return 'number';
    return /[\w$#\u0080-\uFFFF]/.test(this.text.charAt(start)) ? 'word' : 'mark';
  }

  /** A grammar may match text without giving it a node. It is code all the same. */
  private addUnlisted(end: number, parent: Node): void {
    const { text } = this;
    const isSpace = (offset: number): boolean =>
      text.charCodeAt(offset) <= 32 || (text[offset] === '\\' && text[offset + 1] === '\n');
    let start = this.covered;
    while (start < end && isSpace(start)) start++;
    while (end > start && isSpace(end - 1)) end--;
    if (start < end) this.push(unnamed, this.lastCode ? this.joint : parent, 'literal', start, end);
  }

  /** Takes apart the comment lines that were run together for the parser. */
  private addCommentLines(type: NodeType, parent: Node, start: number, end: number): void {
    for (const line of this.text.slice(start, end).split('\n')) {
      if (line.trim()) this.push(type, parent, 'comment', start + line.indexOf('#'), start + line.trimEnd().length);
      start += line.length + 1;
    }
  }

  private push(type: NodeType, parent: Node, kind: Kind, start: number, end: number): Token {
    const token = new Token(type, parent, kind, this.tokens.length, start, end);
    this.tokens.push(token);
    this.covered = end;
    if (kind === 'comment') return token;
    token.joint = this.joint;
    token.closes = this.closed;
    for (let node: Node | undefined = parent; node && node !== this.joint; node = node.parent) {
      node.first = token;
      token.opens = node;
    }
    this.lastCode = this.closed = token;
    this.joint = parent;
    return token;
  }
}
