import { at, type Token } from '../syntax/tree';

/** A range of tokens, by index. `end` is not part of it. */
export type Range = [start: number, end: number];

/** The indices of an opening bracket and of its closing one. */
export type Brackets = [open: number, close: number];

const closers: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}', '<': '>' };

/** The outermost pairs of brackets in a range, those of JSX tags among them, and the tokens that lie in none. */
export function bracketsIn(tokens: Token[], [start, end]: Range): { pairs: Brackets[]; outside: Token[] } {
  const [pairs, outside]: [Brackets[], Token[]] = [[], []];
  for (let index = start; index < end; index++) {
    const token = at(tokens, index);
    outside.push(token);
    const closer = token.kind === 'punctuation' ? closers[token.type.name] : undefined;
    if (!closer || (closer === '>' && token.parent.first !== token)) continue;
    const isCloser = ({ parent, type }: Token): boolean => parent === token.parent && type.name.endsWith(closer);
    let close = index + 1;
    while (close < end && !isCloser(at(tokens, close))) close++;
    if (close === end) break;
    pairs.push([index, close]);
    index = close;
  }
  return { pairs, outside };
}

export function isAttribute({ ancestor, nodeAfter }: Token): boolean {
  return (
    /^jsx_(?:opening|self_closing)_element$/.test(ancestor.type.name) &&
    /^jsx_(?:attribute|expression)$/.test(nodeAfter.type.name)
  );
}

/** Whether a token starts an element of a list in brackets, other than the first, or an attribute of a JSX tag. */
export function startsNextElement(token: Token): boolean {
  return (
    isAttribute(token) ||
    (token.nodeBefore?.type.name === ',' && !/pattern_list|lambda_|_clause$/.test(token.ancestor.type.name))
  );
}

/** The tokens to break before in the outermost conditional, comprehension or chain of operators. */
export function loosestOperators(tokens: Token[], operatorLeads: boolean): Token[] {
  const operatorOf = ({ ancestor, nodeAfter, nodeBefore }: Token): string | undefined => {
    if (/comprehension|generator_expression|concatenated_string/.test(ancestor.type.name)) return '';
    const isConditional = /^(?:ternary|conditional)_/.test(ancestor.type.name);
    if (!isConditional && !/^(?:binary|boolean|comparison)_/.test(ancestor.type.name)) return undefined;
    const name = (isConditional || operatorLeads ? nodeAfter : nodeBefore)?.type.name ?? '';
    return /^(?:[-+*/%&|^?:]|&&|\|\||\?\?|[=!]==?|and|or|if|else)$/.test(name) ? name : undefined;
  };
  const candidates = tokens.filter((token) => operatorOf(token) !== undefined);
  const [outermost] = candidates.toSorted((a, b) => a.ancestor.depth - b.ancestor.depth);
  return candidates.filter(
    (token) =>
      token.ancestor === outermost?.ancestor ||
      (token.ancestor.type === outermost?.ancestor.type && operatorOf(token) === operatorOf(outermost)),
  );
}
