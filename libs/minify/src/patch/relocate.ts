import { indentAt } from '../syntax/text';
import { at, nextCode, textOf } from '../syntax/tree';
import type { Hideable } from '../view/hideables';
import type { Alignment } from './align';
import { isDeletedDeclaration, isOuterDocumentation } from './deleted-docs';
import type { Destination } from './docstrings';
import { type Gap, type HiddenLine, shifted } from './gaps';
import type { Separator } from './layout';
import type { TokenLines } from './token-lines';

/** The hidden text that is moved into a separator of the result. */
export interface Insertions {
  trailing: string[];
  /** Lines that go above the separator's blank lines, and lines that go below them. */
  upper: string;
  lower: string;
  inline: string;
}

/** Finds a new place for the hidden text between two tokens that are no longer neighbours. */
export class Relocator {
  readonly insertions = new Map<number, Insertions>();
  /** Documentation that is dropped, because the edit deleted the declaration that it described. */
  readonly deletedDocs: Hideable[] = [];

  constructor(
    private readonly alignment: Alignment,
    private readonly gaps: Gap[],
    private readonly separators: Separator[],
    private readonly destinations: Map<Hideable, Destination>,
    /** Whether an edit quotes the old line before this token, and not the token's own. */
    private readonly isAppendedTo: (from: number) => boolean,
  ) {}

  /** Whether the imports and docstrings in a kept gap are still in a valid place. */
  static fits(gap: Gap, index: number, { edited }: Alignment, destinations: Map<Hideable, Destination>): boolean {
    return gap.detached.every(({ hideables }) =>
      hideables.every((hideable) => {
        if (hideable.kind === 'import') return index >= edited.afterFuture && startsTopLevel(edited, index);
        const destination = destinations.get(hideable);
        return hideable.kind !== 'docstring' || (destination?.index === index && !destination.replaces);
      }),
    );
  }

  relocate(from: number): void {
    const gap = at(this.gaps, from);
    const { old, position } = this.alignment;
    if (gap.trailingComments.length > 0) this.relocateTrailing(from, gap);
    const follower = from === 0 ? 0 : old.leadsLine(from) ? this.after(old.line(from) - 1) : this.placeOf(from);
    const docstringAt = gap.detached.findLastIndex(({ hideables }) =>
      hideables.some(({ kind }) => kind === 'docstring'),
    );
    const destination = gap.detached[docstringAt]?.hideables.map((hideable) => this.destinations.get(hideable))[0];
    const importAt = gap.detached.findIndex(({ hideables }) => hideables.some(({ kind }) => kind === 'import'));
    const imports = importAt >= 0;
    // A comment that stands apart above the file's first import, such as a licence, stays at the top.
    const heading = from === 0 ? gap.detached.findLastIndex(({ blanks }, index) => blanks && index <= importAt) : -1;
    let rest = imports
      ? this.topLevel(follower, this.alignment.edited.first(at(position, old.line(from))))
      : this.lineAbove(follower);
    for (const [index, hiddenLine] of gap.detached.entries()) {
      if (index === docstringAt) this.relocateDocstring(hiddenLine, rest);
      else {
        if (index > docstringAt && !imports) rest = this.belowAppended(rest, from, hiddenLine);
        const place =
          index < docstringAt && destination
            ? this.lineAbove(destination.index)
            : index < heading && !destination
              ? 0
              : rest;
        this.at(place).upper += hiddenLine.blanks + hiddenLine.text;
      }
    }
    const separator = at(this.separators, rest);
    const joinsImports = imports && /^(?:import|from)$/.test(at(this.alignment.edited.texts, rest));
    if (
      gap.detached.length > 0 &&
      !separator.blanks &&
      !joinsImports &&
      (destination || docstringAt < gap.detached.length - 1)
    )
      separator.blanks = gap.blanks;
    if (gap.attached.length > 0) this.relocateAttached(from, gap);
    for (const hideable of gap.inlineComments) this.at(this.placeOf(from)).inline += `${textOf(old.syntax, hideable)} `;
  }

  /** A comment that stands apart, such as a section's banner, stays below the code that is added to the section before. */
  private belowAppended(place: number, from: number, { blanks, text }: HiddenLine): number {
    const { old, edited, position, sourceLine } = this.alignment;
    if (from === 0 || !old.leadsLine(from)) return place;
    const indent = indentAt(text, 0).length;
    const isBanner = blanks !== '' && this.isAppendedTo(from);
    const last = at(position, old.line(from));
    let line = edited.line(place);
    for (; line < last && at(sourceLine, line) < 0; line++) {
      const own = at(this.separators, edited.first(line)).space.length;
      if (own < indent || (own === indent && !isBanner)) break;
    }
    return Math.max(place, this.lineAbove(edited.first(line)));
  }

  private relocateAttached(from: number, { attached, blanks, indent }: Gap): void {
    const { old, edited, targetLine } = this.alignment;
    const deleted = old.leadsLine(from) && targetLine[old.line(from)] === -1;
    const successor = deleted ? this.alignment.redeclared(old.line(from)) : -1;
    // Code that is added to a file of nothing but comments goes below them.
    const place = old.tokens.length === 1 ? 0 : successor < 0 ? this.placeOf(from) : edited.first(successor);
    const orphaned = deleted && successor < 0 && isDeletedDeclaration(this.alignment, from);
    for (const [index, { text, hideables }] of attached.entries()) {
      if (orphaned && hideables.every((hideable) => isOuterDocumentation(old.syntax, hideable)))
        this.deletedDocs.push(...hideables);
      else if (deleted && successor < 0)
        this.leaveBehind(this.lineAbove(place), index === 0 ? blanks : '', text, indent);
      else this.above(place, text, indent);
    }
  }

  /** The comment of a deleted line keeps its indentation, unless its block went too. */
  private leaveBehind(place: number, blanks: string, text: string, indent: string): void {
    const neighbours = [place, this.lineAbove(Math.max(0, place - 1))].map((index) => at(this.separators, index).space);
    const isInBlock = neighbours.some(({ length }) => length >= indent.length);
    this.at(place).upper += blanks + (isInBlock ? text : shifted(text, indent, at(neighbours, 0)));
  }

  /** Puts a docstring, with the comment on its line, at the start of its owner's body. */
  relocateDocstring({ blanks, text, hideables }: HiddenLine, fallback: number): void {
    const [docstring, ...comments] = hideables;
    const destination = docstring && this.destinations.get(docstring);
    if (destination && !destination.replaces) {
      this.at(destination.index).upper += blanks + shifted(text, indentAt(text, 0), this.bodyIndent(destination.index));
      return;
    }
    if (docstring && !destination) this.deletedDocs.push(docstring);
    for (const comment of comments)
      this.above(destination?.index ?? fallback, `${textOf(this.alignment.old.syntax, comment)}\n`, '');
  }

  private bodyIndent(index: number): string {
    while (this.alignment.edited.token(index).kind === 'comment') index++;
    return at(this.separators, index).space;
  }

  /** A trailing comment stays at the end of whatever became of its line. If nothing did, it gets a line of its own. */
  private relocateTrailing(from: number, gap: Gap): void {
    const { old, edited, target, targetLine } = this.alignment;
    let last = from - 1;
    while (at(target, last) < 0 && !at(this.gaps, last).broken && !old.leadsLine(last)) last--;
    const successor = at(targetLine, old.line(last));
    const ended = old.leadsLine(from) && successor >= 0;
    if (!ended && at(target, last) < 0 && !(old.leadsLine(last) && successor >= 0)) {
      this.above(this.placeOf(last), `${gap.head.trim()}\n`, '');
      return;
    }
    let index = ended ? edited.first(successor + 1) : Math.max(at(target, last), edited.first(successor)) + 1;
    while (at(this.separators, index).kind !== 'break') index++;
    this.at(index).trailing.push(gap.head);
  }

  private above(place: number, text: string, indent: string): void {
    const index = this.lineAbove(place);
    this.at(index).lower += shifted(text, indent, at(this.separators, index).space);
  }

  /** The new token that stands where an old one stood. */
  private placeOf(from: number): number {
    const { old, edited, target, targetLine, position } = this.alignment;
    const line = old.line(from);
    const successor = at(targetLine, line);
    if (successor < 0 || old.leadsLine(from)) return edited.first(successor < 0 ? at(position, line) : successor);
    if (at(target, from) >= 0) return at(target, from);
    for (let index = from - 1; index >= old.first(line); index--)
      if (at(target, index) >= 0) return Math.min(at(target, index) + 1, edited.first(successor + 1) - 1);
    return edited.first(successor);
  }

  /** The first new token after an old line's position in the file. */
  private after(line: number): number {
    const { edited, position, targetLine } = this.alignment;
    return edited.first(at(position, line) + Number(position[line] === targetLine[line]));
  }

  private lineAbove(index: number): number {
    while (at(this.separators, index).kind !== 'break') index--;
    return index;
  }

  /** An import must stay outside every block, behind any from `__future__`, and ahead of the code that followed it. */
  private topLevel(earliest: number, latest: number): number {
    const { edited } = this.alignment;
    earliest = Math.max(earliest, edited.afterFuture);
    for (let index = earliest; index <= latest; index++) if (startsTopLevel(edited, index)) return index;
    while (!startsTopLevel(edited, earliest)) earliest--;
    return earliest;
  }

  private at(index: number): Insertions {
    const insertions = this.insertions.get(index) ?? { trailing: [], upper: '', lower: '', inline: '' };
    this.insertions.set(index, insertions);
    return insertions;
  }
}

function startsTopLevel(edited: TokenLines, index: number): boolean {
  const token = edited.token(index);
  const code = token.kind === 'comment' ? nextCode(edited.syntax, token) : token;
  return edited.leadsLine(index) && !code.ancestor.parent;
}
