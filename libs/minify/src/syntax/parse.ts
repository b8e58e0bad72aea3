import type { Node as TreeSitterNode } from 'web-tree-sitter';
import type { Grammar } from './grammar';
import { markLines } from './lines';
import type { Syntax, SyntaxFault } from './tree';
import { tokensOf } from './walk';

/** How far the parser may go on while it cannot recover from an error, in its own steps of 100 operations. */
const recoverySteps = 200;

/** Parses a normalised text. */
export function parse(text: string, grammar: Grammar): Syntax | SyntaxFault {
  const stray = text.search(/[\r\0]/);
  if (stray >= 0) return { offset: stray, problem: 'a lone carriage return or a NUL character' };
  let [failing, failedAt] = [0, 0];
  const tree = grammar.parser.parse(grammar.language.name === 'python' ? withCommentsRunOn(text) : text, null, {
    // Recovery can take far more than linear time, and a broken file is of no use to us.
    progressCallback: ({ hasError, currentOffset }) => {
      if (hasError && failing++ === 0) failedAt = currentOffset / 2;
      return failing > recoverySteps;
    },
  });
  if (!tree) {
    grammar.parser.reset();
    return { offset: Math.min(failedAt, text.length), problem: 'invalid syntax' };
  }
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError) return firstFault(tree.rootNode);
    const syntax = { grammar, text, tokens: tokensOf(cursor, text, grammar) };
    return markLines(syntax) ?? syntax;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function isFault(parsed: Syntax | SyntaxFault): parsed is SyntaxFault {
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

function firstFault(root: TreeSitterNode): SyntaxFault {
  let node = root;
  for (let next: TreeSitterNode | undefined = root; next; next = next.children.find((child) => child.hasError))
    node = next;
  return { offset: node.startIndex, problem: node.isMissing ? `missing ${node.type}` : 'invalid syntax' };
}
