import type { Syntax, Token } from '../syntax/tree';

/** Characters that continue a word or prefix a string, in one language or another. */
const wordLike = /[\w$#@'"`\\\u0080-\uFFFF]/;

/** Whether the space between two tokens on a line has to stay. */
export function needsSpace({ text, grammar }: Syntax, before: Token, token: Token): boolean {
  const last = text.charAt(before.end - 1);
  const first = text.charAt(token.start);
  if (token.kind === 'comment' || before.kind === 'comment') return true;
  if (before.kind === 'punctuation' && token.kind === 'punctuation') return grammar.operatorPairs.has(last + first);
  if (before.kind !== 'punctuation' && token.kind !== 'punctuation') return true;
  // `from . import x` reads better than `from.import x`, and is no more tokens.
  if (before.kind === 'keyword') return !'([{:;,)]'.includes(first);
  if (token.kind === 'keyword' && ')].*>'.includes(last)) return true;
  if (before.kind === 'number' && first === '.') return true;
  if (token.kind === 'number' && last === '.') return true;
  return (wordLike.test(last) && wordLike.test(first)) || grammar.operatorPairs.has(last + first);
}
