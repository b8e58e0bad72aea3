import { indentAt } from '../syntax/text';
import { at, nextCode, textOf } from '../syntax/tree';
import type { Aside } from '../view/asides';
import type { Alignment } from './align';
import type { Home } from './docstrings';
import { type Gap, type Passage, shifted } from './gaps';
import type { Seam } from './seams';
import type { Side } from './side';

/** The hidden text that is put into a seam of the result, beside what it kept. */
export interface Cargo {
  trailing: string[];
  /** Lines that go above the seam's blank lines, and lines that go below them. */
  upper: string;
  lower: string;
  inline: string;
}

/** Finds a place in the result for the hidden text of each gap that the edit tore apart. */
export class Carrier {
  readonly cargo = new Map<number, Cargo>();
  /** Documentation that went with the declaration it described. */
  readonly released: Aside[] = [];

  constructor(
    private readonly alignment: Alignment,
    private readonly gaps: Gap[],
    private readonly seams: Seam[],
    private readonly homes: Map<Aside, Home>,
    /** Whether an edit quotes the old line before this token, and not the token's own. */
    private readonly isAppendedTo: (from: number) => boolean,
  ) {}

  /** Whether the passages of a kept gap may stay where they are. */
  static fits(gap: Gap, index: number, { edited }: Alignment, homes: Map<Aside, Home>): boolean {
    return gap.detached.every(({ asides }) =>
      asides.every((aside) => {
        if (aside.kind === 'import') return index >= edited.afterFuture && startsTopLevel(edited, index);
        const home = homes.get(aside);
        return aside.kind !== 'docstring' || (home?.index === index && !home.replaces);
      }),
    );
  }

  carry(from: number): void {
    const gap = at(this.gaps, from);
    const { old, position } = this.alignment;
    if (gap.headAsides.length > 0) this.trail(from, gap);
    const follower = from === 0 ? 0 : old.leadsLine(from) ? this.after(old.line(from) - 1) : this.placeOf(from);
    const docstringAt = gap.detached.findLastIndex(({ asides }) => asides.some(({ kind }) => kind === 'docstring'));
    const home = gap.detached[docstringAt]?.asides.map((aside) => this.homes.get(aside))[0];
    const importAt = gap.detached.findIndex(({ asides }) => asides.some(({ kind }) => kind === 'import'));
    const imports = importAt >= 0;
    // What a blank line parts from the file's first import, such as a licence, stays at the top.
    const heading = from === 0 ? gap.detached.findLastIndex(({ blanks }, index) => blanks && index <= importAt) : -1;
    let rest = imports
      ? this.topLevel(follower, this.alignment.edited.first(at(position, old.line(from))))
      : this.lineAbove(follower);
    for (const [index, passage] of gap.detached.entries()) {
      if (index === docstringAt) this.carryDocstring(passage, rest);
      else {
        if (index > docstringAt && !imports) rest = this.belowAppended(rest, from, passage);
        const place = index < docstringAt && home ? this.lineAbove(home.index) : index < heading && !home ? 0 : rest;
        this.at(place).upper += passage.blanks + passage.text;
      }
    }
    const seam = at(this.seams, rest);
    const joinsImports = imports && /^(?:import|from)$/.test(at(this.alignment.edited.words, rest));
    if (gap.detached.length > 0 && !seam.blanks && !joinsImports && (home || docstringAt < gap.detached.length - 1))
      seam.blanks = gap.blanks;
    if (gap.attached.length > 0) this.carryAttached(from, gap);
    for (const aside of gap.inlineAsides) this.at(this.placeOf(from)).inline += `${textOf(old.syntax, aside)} `;
  }

  /** A comment that stands apart, such as a section's banner, stays below the code that is added to the section before. */
  private belowAppended(place: number, from: number, { blanks, text }: Passage): number {
    const { old, edited, position, sourceLine } = this.alignment;
    if (from === 0 || !old.leadsLine(from)) return place;
    const indent = indentAt(text, 0).length;
    const isBanner = blanks !== '' && this.isAppendedTo(from);
    const last = at(position, old.line(from));
    let line = edited.line(place);
    for (; line < last && at(sourceLine, line) < 0; line++) {
      const own = at(this.seams, edited.first(line)).space.length;
      if (own < indent || (own === indent && !isBanner)) break;
    }
    return Math.max(place, this.lineAbove(edited.first(line)));
  }

  private carryAttached(from: number, { attached, blanks, indent }: Gap): void {
    const { old, edited, targetLine } = this.alignment;
    const deleted = old.leadsLine(from) && targetLine[old.line(from)] === -1;
    const heir = deleted ? this.alignment.redeclared(old.line(from)) : -1;
    // Code that is added to a file of nothing but comments goes below them.
    const place = old.tokens.length === 1 ? 0 : heir < 0 ? this.placeOf(from) : edited.first(heir);
    const orphaned = deleted && heir < 0 && this.declarationWent(from);
    for (const [index, { text, asides }] of attached.entries()) {
      if (orphaned && asides.every((aside) => this.isOuterDocumentation(aside))) this.released.push(...asides);
      else if (deleted && heir < 0) this.leaveBehind(this.lineAbove(place), index === 0 ? blanks : '', text, indent);
      else this.above(place, text, indent);
    }
  }

  /** The comment of a deleted line keeps its indentation, unless its block went too. */
  private leaveBehind(place: number, blanks: string, text: string, indent: string): void {
    const neighbours = [place, this.lineAbove(Math.max(0, place - 1))].map((index) => at(this.seams, index).space);
    const isInBlock = neighbours.some(({ length }) => length >= indent.length);
    this.at(place).upper += blanks + (isInBlock ? text : shifted(text, indent, at(neighbours, 0)));
  }

  /** For a docstring that was shown as `""`, and any that the edit leaves as the only statement. */
  carryDocstring({ blanks, text, asides }: Passage, fallback: number): void {
    const [docstring, ...comments] = asides;
    const home = docstring && this.homes.get(docstring);
    if (home && !home.replaces) {
      this.at(home.index).upper += blanks + shifted(text, indentAt(text, 0), this.bodyIndent(home.index));
      return;
    }
    if (docstring && !home) this.released.push(docstring);
    for (const comment of comments)
      this.above(home?.index ?? fallback, `${textOf(this.alignment.old.syntax, comment)}\n`, '');
  }

  private bodyIndent(index: number): string {
    while (this.alignment.edited.token(index).kind === 'comment') index++;
    return at(this.seams, index).space;
  }

  /** A trailing comment stays at the end of whatever became of its line. If nothing did, it gets a line of its own. */
  private trail(from: number, gap: Gap): void {
    const { old, edited, target, targetLine } = this.alignment;
    let last = from - 1;
    while (at(target, last) < 0 && !at(this.gaps, last).broken && !old.leadsLine(last)) last--;
    const heir = at(targetLine, old.line(last));
    const ended = old.leadsLine(from) && heir >= 0;
    if (!ended && at(target, last) < 0 && !(old.leadsLine(last) && heir >= 0)) {
      this.above(this.placeOf(last), `${gap.head.trim()}\n`, '');
      return;
    }
    let index = ended ? edited.first(heir + 1) : Math.max(at(target, last), edited.first(heir)) + 1;
    while (at(this.seams, index).kind !== 'break') index++;
    this.at(index).trailing.push(gap.head);
  }

  private above(place: number, text: string, indent: string): void {
    const index = this.lineAbove(place);
    this.at(index).lower += shifted(text, indent, at(this.seams, index).space);
  }

  /** The new token that stands where an old one stood. */
  private placeOf(from: number): number {
    const { old, edited, target, targetLine, position } = this.alignment;
    const line = old.line(from);
    const heir = at(targetLine, line);
    if (heir < 0 || old.leadsLine(from)) return edited.first(heir < 0 ? at(position, line) : heir);
    if (at(target, from) >= 0) return at(target, from);
    for (let index = from - 1; index >= old.first(line); index--)
      if (at(target, index) >= 0) return Math.min(at(target, index) + 1, edited.first(heir + 1) - 1);
    return edited.first(heir);
  }

  /** The first new token after an old line's position in the file. */
  private after(line: number): number {
    const { edited, position, targetLine } = this.alignment;
    return edited.first(at(position, line) + Number(position[line] === targetLine[line]));
  }

  private lineAbove(index: number): number {
    while (at(this.seams, index).kind !== 'break') index--;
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

  private declarationWent(from: number): boolean {
    const { old, targetLine } = this.alignment;
    let token = old.token(from);
    if (from === 0 || token.kind === 'comment') return false;
    while (/attribute|decorator/.test(token.opens.type.name)) token = nextCode(old.syntax, token.opens.last);
    if (!/(?<!import|use)_declaration|definition|_item|signature|variant|export_/.test(token.opens.type.name))
      return false;
    let name: string | undefined;
    for (let index = from; old.token(index).index <= token.opens.last.index; index++) {
      const { kind, start } = old.token(index);
      if (start < token.start || kind === 'mark') continue;
      if (at(targetLine, old.line(index)) >= 0) return false;
      if (kind === 'word') name ??= old.words[index];
    }
    // It may have been written anew somewhere else.
    return name === undefined || !this.alignment.wrote(name);
  }

  /** Rust's `//!` describes the module around it. */
  private isOuterDocumentation(aside: Aside): boolean {
    return aside.kind === 'documentation' && this.alignment.old.syntax.text[aside.start + 2] !== '!';
  }

  private at(index: number): Cargo {
    const cargo = this.cargo.get(index) ?? { trailing: [], upper: '', lower: '', inline: '' };
    this.cargo.set(index, cargo);
    return cargo;
  }
}

function startsTopLevel(edited: Side, index: number): boolean {
  const token = edited.token(index);
  const code = token.kind === 'comment' ? nextCode(edited.syntax, token) : token;
  return edited.leadsLine(index) && !code.joint.parent;
}
