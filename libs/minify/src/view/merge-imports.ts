import { withoutWhitespace } from '../syntax/text';
import { at, type Syntax, type Token } from '../syntax/tree';
import { hideablesOf } from './hideables';

/**
 * Finds the imports that can join the one before: `import a` after `import b`, or two from one module.
 * Gives the first token of each, and its `import` keyword; all from the one to the other becomes a comma.
 */
export function mergeableImports(syntax: Syntax, shown: readonly Token[]): Map<Token, Token> {
  const merges = new Map<Token, Token>();
  const before = new Map(shown.map((token, index) => [token, shown[index - 1]]));
  let previous: { head: string; last: Token } | undefined;
  for (const { kind, first, last } of hideablesOf(syntax)) {
    if (kind !== 'import') continue;
    const parts = syntax.tokens.slice(first.index, last.index + 1);
    const keyword = parts.find((token) => token.type.name === 'import');
    if (!keyword || parts.some((token) => '(*'.includes(syntax.text.charAt(token.start)))) continue;
    const head = withoutWhitespace(syntax.text.slice(first.start, keyword.start));
    const alone = at(syntax.tokens, last.index + 1).type.name !== ';';
    if (alone && previous?.head === head && before.get(first) === previous.last) merges.set(first, keyword);
    previous = { head, last };
  }
  return merges;
}
