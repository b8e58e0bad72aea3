import { at, floorIndex, isPython, type Node } from '../syntax/tree';
import type { Alignment } from './align';
import { isAttribute } from './break-points';
import { symbolOf } from './conventions';
import type { Gap } from './gaps';
import type { Style } from './style';
import type { TokenLines } from './token-lines';

const opening = /^[([{]$/;
const beforeElement = /^[,([{]$/;
export const closing = /^[)\]}]$/;

/** Decides where the lines of an edited list break, which a view with joined lines does not show. */
export class ListBreaks {
  /** For each list, an old gap that shows it has one element to a line; null if it does not. */
  private readonly lists = new Map<Node, number | null>();
  /** The lists that get one element to a line, with the indentation of the line that each opens on. */
  private readonly spreadLists = new Map<Node, string>();
  private readonly newTrailingCommas: number[] = [];

  constructor(
    private readonly alignment: Alignment,
    private readonly gaps: Gap[],
    private readonly style: Style,
  ) {
    const { edited, old, source } = alignment;
    for (const [index, from] of source.entries()) {
      if (from < 0 && isTrailingComma(edited, index)) this.newTrailingCommas.push(index);
      if (from <= 0 || !startsElement(edited, index) || old.leadsLine(from) || !startsElement(old, from)) continue;
      const list = edited.token(index).ancestor;
      if (at(gaps, from).broken && !this.lists.has(list)) this.lists.set(list, from);
      else if (!at(gaps, from).broken && !opening.test(at(old.texts, from - 1))) this.lists.set(list, null);
    }
  }

  /**
   * A list that an edit ends with a comma gets one element to a line, as formatters set it. So does JSX in parentheses.
   * Gives the token's indentation if it starts such a line. Call it for each token in order.
   */
  spread(index: number, lineIndent: string, maySpread: boolean): string | undefined {
    const { edited, source } = this.alignment;
    const token = edited.token(index);
    const list = token.ancestor;
    const isBoundary = token === list.last || beforeElement.test(at(edited.texts, index - 1));
    if (!token.breakable || token.kind === 'comment' || !isBoundary) return undefined;
    if (opening.test(at(edited.texts, index - 1)) && maySpread) {
      const oneLine = !this.gaps[at(source, list.last.index)]?.broken;
      const isNewJsx =
        list.type.name === 'parenthesized_expression' &&
        token.nodeAfter.type.name.startsWith('jsx_') &&
        at(source, index - 1) < 0;
      if (oneLine && typeof this.lists.get(list) !== 'number' && (isNewJsx || this.holdsNewTrailingComma(list, index)))
        this.spreadLists.set(list, lineIndent);
    }
    const indent = this.spreadLists.get(list);
    return indent === undefined || token === list.last ? indent : indent + this.style.indent;
  }

  /** Python's formatters also open up every bracket around such a list. */
  private holdsNewTrailingComma(list: Node, first: number): boolean {
    const last = list.last.index;
    const comma = this.newTrailingCommas[floorIndex(this.newTrailingCommas, last)] ?? -1;
    return comma === last - 1 || (comma > first && isPython(this.alignment.edited.syntax));
  }

  /** An old line break that a joined line should get back before this token, although the edit changed its neighbours. */
  breakLike(index: number): number | undefined {
    const { old, edited, source, target } = this.alignment;
    const token = edited.token(index);
    const [own, previous] = [at(source, index), at(source, index - 1)];
    const breaks = (from: number): boolean => from > 0 && !old.leadsLine(from) && at(this.gaps, from).broken;
    const isOperator = (place: number): boolean => symbolOf(edited.token(place)) !== '';
    if (
      closing.test(at(edited.texts, index)) ||
      (/^\/?>$/.test(token.type.name) && token.ancestor.type.name.startsWith('jsx'))
    ) {
      const opener = token.ancestor.first;
      return breaks(own) && at(source, opener.index) >= 0 && opener.index < index - 1 ? own : undefined;
    }
    const replaced =
      previous >= 0 &&
      target[previous + 1] === -1 &&
      breaks(previous + 1) &&
      !closing.test(at(old.texts, previous + 1));
    if (!startsElement(edited, index)) {
      if (breaks(own) && isOperator(index) && token.nodeAfter === token) return own;
      return replaced && isOperator(index - 1) && token.nodeBefore === edited.token(index - 1)
        ? previous + 1
        : undefined;
    }
    if (previous < 0 && opening.test(at(edited.texts, index - 1))) return undefined;
    return breaks(own) ? own : replaced ? previous + 1 : (this.lists.get(token.ancestor) ?? undefined);
  }
}

/** The comma of `(a,)` does not count, since it makes the tuple. */
function isTrailingComma(side: TokenLines, index: number): boolean {
  if (side.texts[index] !== ',' || !closing.test(at(side.texts, index + 1))) return false;
  const { ancestor, nodeBefore } = side.token(index);
  return !/^(?:tuple|subscript)/.test(ancestor.type.name) || nodeBefore?.first.nodeBefore?.type.name === ',';
}

function startsElement(side: TokenLines, index: number): boolean {
  const { texts } = side;
  return (
    isAttribute(side.token(index)) || (beforeElement.test(texts[index - 1] ?? '') && !closing.test(at(texts, index)))
  );
}
