import { withoutWhitespace } from '../syntax/text';
import { at, type Syntax, textOf, type Token } from '../syntax/tree';
import { hideablesOf } from '../view/hideables';
import type { View } from '../view/render';
import type { Reprinted } from './reprint';

/**
 * The final check, independent of how the result was made. Parsed afresh, the result must have the edited view's
 * code in the same tree, and besides that exactly the view's comments and the hidden text that was to be preserved.
 */
export function matchesEditedView(result: Syntax, { edited, preserved, replaced }: Reprinted, view: View): boolean {
  const hidesImports = view.selection.has('remove-imports');
  const actual = divided(result, hidesImports);
  const wanted = divided(edited.syntax, hidesImports);
  const sameCode =
    actual.code.length === wanted.code.length &&
    actual.code.every((token, index) => {
      const other = at(wanted.code, index);
      return textOf(result, token) === edited.texts[other.index] && treePosition(token) === treePosition(other);
    });
  const hidden = preserved.flatMap(({ first, last }) => view.syntax.tokens.slice(first.index, last.index + 1));
  const expected = [
    ...wanted.others.flatMap(({ index }) => (replaced.has(index) ? [] : at(edited.texts, index))),
    ...hidden.map((token) => textOf(view.syntax, token)),
  ];
  const bag = (texts: string[]): string => texts.map(withoutWhitespace).sort().join('\n');
  return sameCode && bag(actual.others.map((token) => textOf(result, token))) === bag(expected);
}

function divided(syntax: Syntax, hidesImports: boolean): { code: Token[]; others: Token[] } {
  const others = new Set<Token>();
  for (const { kind, first, last } of hideablesOf(syntax))
    if (kind !== 'import' || hidesImports)
      for (let index = first.index; index <= last.index; index++) others.add(at(syntax.tokens, index));
  const isOther = (token: Token): boolean => token.kind === 'comment' || others.has(token);
  return { code: syntax.tokens.filter((token) => !isOther(token)), others: syntax.tokens.filter(isOther) };
}

/** A token's position in the tree. Two token lists with the same positions have the same tree. */
function treePosition(token: Token): string {
  // A Python statement's ancestor differs with a docstring before it, so its block level is compared instead.
  const statement = token.level > 0 && (token.startsLine || token.inlineBody);
  const ancestor = statement ? `level ${token.level}` : `${token.ancestor.depth} ${token.ancestor.type.name}`;
  return `${token.depth} ${token.parent.type.name} ${ancestor}`;
}
