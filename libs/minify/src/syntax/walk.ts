import type { Tree, TreeCursor } from 'web-tree-sitter';
import type { Grammar, Kind, NodeType } from './grammar';
import { at, Node, type Span, Token } from './tree';

const unnamed: NodeType = { name: '', joinable: false };
const unparsedType: NodeType = { name: 'unparsed', joinable: false };
const jsxTextType: NodeType = { name: 'jsx_text', joinable: false };
const jsxComment = /\{\s*\/\*(?:(?!\*\/)[^])*\*\/\s*\}/y;
const formatted = /[rR]?[fFtT]/y;

/** Copies a tree out of WebAssembly, in one pass and without recursion. Each cursor call is costly, so it makes few. */
export function tokensOf(tree: Tree, text: string, grammar: Grammar, unparsed: Span[]): Token[] {
  const cursor = tree.walk();
  const root = new Node(at(grammar.types, cursor.nodeTypeId), undefined);
  const list = new TokenList(text, root, grammar.language.name === 'python', unparsed);
  let parent = root;
  let more = cursor.gotoFirstChild();
  while (more) {
    const type = at(grammar.types, cursor.nodeTypeId);
    const inJsx = parent.type.name === 'jsx_element';
    if (inJsx && type.name === 'jsx_expression' && matchesAt(jsxComment, text, cursor.startIndex))
      list.addJsxComment(type, parent, cursor.startIndex, cursor.endIndex);
    else if (!type.kind && cursor.gotoFirstChild()) {
      parent = new Node(type, parent);
      continue;
    } else if (!inJsx) {
      const start = cursor.startIndex;
      const spelledOut = type.kind === 'punctuation' && text.startsWith(type.name, start);
      const token = list.add(type, parent, start, spelledOut ? start + type.name.length : cursor.endIndex);
      if (token?.kind === 'literal' && list.python && matchesAt(formatted, text, start)) token.names = namesIn(cursor);
    }
    while (!(more = cursor.gotoNextSibling()) && parent.parent) {
      cursor.gotoParent();
      parent = list.leave(parent, parent.parent);
    }
  }
  cursor.delete();
  return list.finish();
}

function matchesAt(sticky: RegExp, text: string, start: number): boolean {
  sticky.lastIndex = start;
  return sticky.test(text);
}

function namesIn(cursor: TreeCursor): Span[] {
  return cursor.currentNode
    .descendantsOfType('identifier')
    .map(({ startIndex, endIndex }) => ({ start: startIndex, end: endIndex }));
}

class TokenList {
  private readonly tokens: Token[] = [];
  private covered = 0;
  private nextUnparsed = 0;
  private lastCode: Token | undefined;
  /** The outermost node that the walk has been in since the last code token, and the child it came out of. */
  private ancestor: Node;
  private closed: Node | undefined;

  constructor(
    private readonly text: string,
    private readonly root: Node,
    readonly python: boolean,
    private readonly unparsed: Span[],
  ) {
    this.ancestor = root;
  }

  add(type: NodeType, parent: Node, start: number, end: number): Token | undefined {
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    if (end === start || type.name === 'line_continuation') return undefined;
    if (start > this.covered) this.addSkipped(start);
    const statement = this.python ? this.unparsed[this.nextUnparsed] : undefined;
    if (statement && statement.start <= start && end <= statement.end) {
      this.nextUnparsed++;
      return this.push(unparsedType, parent, 'literal', start, statement.end);
    }
    if (type.kind === 'comment' && this.python) this.addCommentLines(type, parent, start, end);
    else return this.push(type, parent, type.kind ?? this.kindOf(type, start), start, end);
    return undefined;
  }

  /** Braces that hold only a comment count as part of it, unless hiding it would run the text on its two sides together. */
  addJsxComment(type: NodeType, parent: Node, start: number, end: number): void {
    const before = this.text.slice(this.covered, start);
    this.addSkipped(start);
    const [textBefore, textAfter] = [
      this.lastCode?.type === jsxTextType,
      !matchesAt(/\s*\n\s*[<{]|[<{]/y, this.text, end),
    ];
    const onOwnLine = /\n[ \t]*$/.test(before) && matchesAt(/[ \t]*\n/y, this.text, end);
    const isRemovable = onOwnLine ? !(textBefore && textAfter) : !textBefore && !textAfter;
    this.push(type, parent, isRemovable ? 'comment' : 'literal', start, end);
  }

  leave(node: Node, parent: Node): Node {
    if (node === this.ancestor && this.lastCode) {
      node.last = this.lastCode;
      this.closed = node;
      this.ancestor = parent;
    }
    return parent;
  }

  finish(): Token[] {
    this.addSkipped(this.text.length);
    this.push(unnamed, this.root, 'end', this.text.length, this.text.length);
    return this.tokens;
  }

  private kindOf({ name }: NodeType, start: number): Kind {
    const first = this.text.charAt(start);
    if (/\d/.test(first) || (first === '.' && /number|float|imaginary/.test(name))) return 'number';
    return /[\w$#\u0080-\uFFFF]/.test(first) ? 'word' : 'punctuation';
  }

  /** Adds what lies between the last token and `end`, for which tree-sitter has no node that we use. */
  private addSkipped(end: number): void {
    for (let span; (span = this.unparsed[this.nextUnparsed]) && span.end <= end; this.nextUnparsed++) {
      // The same lines may also stand inside a string or a comment.
      if (span.start < this.covered) continue;
      this.addCode(span.start, unnamed);
      this.addCode(span.end, unparsedType);
    }
    if (this.ancestor.type.name === 'jsx_element') this.addJsxText(end);
    else this.addCode(end, unnamed);
  }

  /** Each line of JSX text is a token. White space is part of it, except next to a line break. */
  private addJsxText(end: number): void {
    const from = this.covered;
    for (const { index, 0: line } of this.text.slice(from, end).matchAll(/[^\n]+/g)) {
      const start = from + index + (index > 0 ? line.search(/[^ \t]|$/) : 0);
      let stop = from + index + line.length;
      if (stop < end) while (stop > start && ' \t'.includes(this.text.charAt(stop - 1))) stop--;
      if (start < stop) this.push(jsxTextType, this.ancestor, 'literal', start, stop);
    }
  }

  /** Text that a workaround blanked out, or that a grammar matches without giving it a node, is code all the same. */
  private addCode(end: number, type: NodeType): void {
    const { text } = this;
    const isSpace = (offset: number): boolean =>
      text.charCodeAt(offset) <= 32 || (text[offset] === '\\' && text[offset + 1] === '\n');
    let start = this.covered;
    while (start < end && isSpace(start)) start++;
    while (end > start && isSpace(end - 1)) end--;
    if (start < end) this.push(type, this.ancestor, 'literal', start, end);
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
    token.ancestor = this.ancestor;
    token.nodeBefore = this.closed;
    for (let node: Node | undefined = parent; node && node !== this.ancestor; node = node.parent) {
      node.first = token;
      token.nodeAfter = node;
    }
    this.lastCode = this.closed = token;
    this.ancestor = parent;
    return token;
  }
}
