import { squeezed } from '../syntax/text';
import { at, type Syntax, textOf, type Token } from '../syntax/tree';
import { asidesOf } from '../view/asides';
import type { View } from '../view/render';
import type { Woven } from './weave';

/**
 * The last guard, which trusts nothing about how the result was made. Parsed afresh, it must have the edited view's
 * code in the same tree, and besides that exactly the view's comments and the hidden text that was to be carried.
 */
export function agrees(result: Syntax, { edited, carried, replaced }: Woven, view: View): boolean {
  const hidesImports = view.selection.has('remove-imports');
  const actual = divided(result, hidesImports);
  const wanted = divided(edited.syntax, hidesImports);
  const sameCode =
    actual.code.length === wanted.code.length &&
    actual.code.every((token, index) => {
      const other = at(wanted.code, index);
      return textOf(result, token) === edited.words[other.index] && standing(token) === standing(other);
    });
  const hidden = carried.flatMap(({ first, last }) => view.syntax.tokens.slice(first.index, last.index + 1));
  const expected = [
    ...wanted.others.flatMap(({ index }) => (replaced.has(index) ? [] : at(edited.words, index))),
    ...hidden.map((token) => textOf(view.syntax, token)),
  ];
  const bag = (texts: string[]): string => texts.map(squeezed).sort().join('\n');
  return sameCode && bag(actual.others.map((token) => textOf(result, token))) === bag(expected);
}

function divided(syntax: Syntax, hidesImports: boolean): { code: Token[]; others: Token[] } {
  const others = new Set<Token>();
  for (const { kind, first, last } of asidesOf(syntax))
    if (kind !== 'import' || hidesImports)
      for (let index = first.index; index <= last.index; index++) others.add(at(syntax.tokens, index));
  const isOther = (token: Token): boolean => token.kind === 'comment' || others.has(token);
  return { code: syntax.tokens.filter((token) => !isOther(token)), others: syntax.tokens.filter(isOther) };
}

/** A token's place in the tree. Those of all tokens, in order, determine the tree. */
function standing(token: Token): string {
  // A Python statement's joint depends on whether a docstring comes before it; its level says the same.
  const statement = token.level > 0 && (token.startsLine || token.inlineBody);
  const joint = statement ? `level ${token.level}` : `${token.joint.depth} ${token.joint.type.name}`;
  return `${token.depth} ${token.parent.type.name} ${joint}`;
}
