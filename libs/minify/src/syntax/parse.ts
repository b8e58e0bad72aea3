import type { Node as TreeSitterNode, Tree } from 'web-tree-sitter';
import type { Language } from '../languages/language';
import type { Grammar } from './grammar';
import { markLines } from './lines';
import { type Span, type Syntax, type ParseError, textOf } from './tree';
import { findUnparsed } from './unparsed';
import { tokensOf } from './walk';

/** How far the parser may go on while it cannot recover from an error, in its own steps of 100 operations. */
const recoverySteps = 200;

/** Parses a normalised file. Each statement that the grammar rejects becomes one token, which is never changed. */
export function parseFile(text: string, grammar: Grammar): Syntax | ParseError {
  const parsed = parseAround([], text, grammar, false);
  if (!isParseError(parsed) || !parsed.byGrammar) return parsed;
  const input = withWorkarounds(text, grammar.language);
  const unparsed = findUnparsed(input, grammar.language, (piece) => !withTree(piece, grammar, () => undefined));
  const isWhole = unparsed?.length === 1 && unparsed.every((span) => textOf({ text }, span).trim() === text.trim());
  const partly = unparsed?.length && !isWhole ? parseAround(unparsed, text, grammar, true) : parsed;
  return isParseError(partly) ? parsed : partly;
}

/** Parses a view or an edited copy of `original`. Only the lines that did not parse there may fail to parse here. */
export function parseVersion(text: string, original: Syntax): Syntax | ParseError {
  const unparsed: Span[] = [];
  const padded = `\n${text}`;
  for (const lines of new Set(original.unparsed.map((span) => `\n${textOf(original, span)}\n`)))
    for (let start = padded.indexOf(lines); start >= 0; start = padded.indexOf(lines, start + lines.length - 1))
      unparsed.push({ start, end: start + lines.length - 2 });
  unparsed.sort((a, b) => a.start - b.start || b.end - a.end);
  let covered = 0;
  const apart = unparsed.filter(({ start, end }) => start >= covered && (covered = end) > 0);
  return parseAround(apart, text, original.grammar, original.usesWorkarounds);
}

function parseAround(unparsed: Span[], text: string, grammar: Grammar, usesWorkarounds: boolean): Syntax | ParseError {
  const stray = text.search(/[\r\0]/);
  if (stray >= 0) return { offset: stray, problem: 'a lone carriage return or a NUL character' };
  const { language } = grammar;
  const input = blanked(usesWorkarounds ? withWorkarounds(text, language) : text, unparsed, language);
  const parsed = withTree(input, grammar, (tree) => {
    const syntax = { grammar, text, unparsed, usesWorkarounds, tokens: tokensOf(tree, text, grammar, unparsed) };
    return markLines(syntax) ?? syntax;
  });
  const retries =
    isParseError(parsed) && parsed.byGrammar && !usesWorkarounds && withWorkarounds(text, language) !== text;
  return retries ? parseAround(unparsed, text, grammar, true) : parsed;
}

function withWorkarounds(text: string, { workarounds }: Language): string {
  return workarounds.reduce(
    (result, [pattern, fill]) => result.replace(pattern, (found) => fill.repeat(found.length)),
    text,
  );
}

/** Overwrites statements with spaces. A Python block may not be empty, so there each leaves a name behind. */
function blanked(text: string, spans: Span[], { name }: Language): string {
  let [result, from] = ['', 0];
  for (const { start, end } of spans) {
    const code = start + text.slice(start, end).search(/\S|$/);
    result += text.slice(from, code) + (name === 'python' ? '_' : '').padEnd(end - code);
    from = end;
  }
  return result + text.slice(from);
}

/** Runs tree-sitter, and frees its tree after `read`. */
function withTree<T>(text: string, { parser, language }: Grammar, read: (tree: Tree) => T): T | ParseError {
  let [failing, failedAt] = [0, 0];
  const tree = parser.parse(language.name === 'python' ? withCommentsRunOn(text) : text, null, {
    // Recovery can take far more than linear time, and its result is of no use to us.
    progressCallback: ({ hasError, currentOffset }) => {
      if (hasError && failing++ === 0) failedAt = currentOffset / 2;
      return failing > recoverySteps;
    },
  });
  if (!tree) {
    parser.reset();
    return { offset: Math.min(failedAt, text.length), problem: 'invalid syntax', byGrammar: true };
  }
  try {
    return tree.rootNode.hasError ? firstError(tree.rootNode) : read(tree);
  } finally {
    tree.delete();
  }
}

export function isParseError(parsed: Syntax | ParseError): parsed is ParseError {
  return 'problem' in parsed;
}

/**
 * At each comment line, Python's scanner reads ahead over all that follow, which is quadratic.
 * Making each run one line keeps every offset, and changes nothing but the inside of comments and strings.
 */
function withCommentsRunOn(text: string): string {
  const beforeAnother = /(?<![^\n])[ \t]*#[^\n]*\n(?:\s*\n)?(?=[ \t]*#)/g;
  return text.replace(beforeAnother, (line) => line.replaceAll('\n', ' '));
}

function firstError(root: TreeSitterNode): ParseError {
  let node = root;
  for (let next: TreeSitterNode | undefined = root; next; next = next.children.find((child) => child.hasError))
    node = next;
  return {
    offset: node.startIndex,
    problem: node.isMissing ? `missing ${node.type}` : 'invalid syntax',
    byGrammar: true,
  };
}
