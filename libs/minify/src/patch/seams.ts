import { indentAt } from '../syntax/text';
import { at, floorIndex, isPython, nextCode, type Node } from '../syntax/tree';
import type { View } from '../view/render';
import type { Alignment } from './align';
import { isAttribute } from './break-points';
import { type Gap, isEscaped, shifted } from './gaps';
import { lineIndents } from './indents';
import type { Match } from './match';
import type { Side } from './side';
import type { Style } from './style';

/** The white space that goes before a token of the result. */
export interface Seam {
  /** Whether there is a line break, and whether a backslash escapes it. */
  kind: 'space' | 'break' | 'escaped';
  blanks: string;
  /** The space, or the indentation after the break. */
  space: string;
  /** The old gap that lives on here, between the same two tokens. */
  kept?: Gap;
}

const opening = /^[([{]$/;
const beforeElement = /^[,([{]$/;
const closing = /^[)\]}]$/;
const longer = (a: string, b: string): string => (b.split('\n').length > a.split('\n').length ? b : a);
const spaced = (space: string, kept?: Gap): Seam => ({ kind: 'space', blanks: '', space, kept });

/** Lays out the edited view as the file: old gaps where tokens stayed together, the file's style elsewhere. */
export class Seams {
  private readonly indents: string[];
  /** For each list, an old gap that shows it has one element to a line; null if it does not. */
  private readonly lists = new Map<Node, number | null>();
  /** The lists that get one element to a line, with the indentation of the line that each opens on. */
  private readonly spreadLists = new Map<Node, string>();
  private readonly newTrailingCommas: number[] = [];
  private lineIndent = '';

  constructor(
    private readonly alignment: Alignment,
    private readonly view: View,
    private readonly gaps: Gap[],
    private readonly style: Style,
    /** A `loose` edit did not quote the view's white space, so it cannot mean to change it. */
    private readonly manner: Pick<Match, 'loose' | 'spaced'>,
  ) {
    this.indents = lineIndents(alignment, view, this.style);
    const { edited, old, source } = alignment;
    for (const [index, from] of source.entries()) {
      if (from < 0 && isTrailingComma(edited, index)) this.newTrailingCommas.push(index);
      if (from <= 0 || !startsElement(edited, index) || old.leadsLine(from) || !startsElement(old, from)) continue;
      const list = edited.token(index).joint;
      if (at(gaps, from).broken && !this.lists.has(list)) this.lists.set(list, from);
      else if (!at(gaps, from).broken && !opening.test(at(old.words, from - 1))) this.lists.set(list, null);
    }
  }

  /** Call it for each token in order. `hosts` says that a docstring has to go before the token. */
  before(index: number, hosts: boolean): Seam {
    const seam = this.alignment.edited.leadsLine(index)
      ? this.beforeLine(index, hosts)
      : (this.spread(index) ?? this.withinLine(index));
    if (seam.kind !== 'space') this.lineIndent = seam.space;
    return seam;
  }

  /** A list that an edit ends with a comma gets one element to a line, as formatters set it. So does JSX in parentheses. */
  private spread(index: number): Seam | undefined {
    const { edited, source } = this.alignment;
    const token = edited.token(index);
    const list = token.joint;
    const isBoundary = token === list.last || beforeElement.test(at(edited.words, index - 1));
    if (!token.breakable || token.kind === 'comment' || !isBoundary) return undefined;
    if (opening.test(at(edited.words, index - 1)) && !this.manner.spaced && this.view.selection.has('join-lines')) {
      const oneLine = !this.writtenBefore(index).includes('\n') && !this.gaps[at(source, list.last.index)]?.broken;
      const isNewJsx =
        list.type.name === 'parenthesized_expression' &&
        token.opens.type.name.startsWith('jsx_') &&
        at(source, index - 1) < 0;
      if (oneLine && typeof this.lists.get(list) !== 'number' && (isNewJsx || this.holdsNewTrailingComma(list, index)))
        this.spreadLists.set(list, this.lineIndent);
    }
    const indent = this.spreadLists.get(list);
    return indent === undefined
      ? undefined
      : { kind: 'break', blanks: '', space: token === list.last ? indent : indent + this.style.indent };
  }

  /** Python's formatters also open up every bracket around such a list. */
  private holdsNewTrailingComma(list: Node, first: number): boolean {
    const last = list.last.index;
    const comma = this.newTrailingCommas[floorIndex(this.newTrailingCommas, last)] ?? -1;
    return comma === last - 1 || (comma > first && isPython(this.view.syntax));
  }

  private beforeLine(index: number, hosts: boolean): Seam {
    const { old, edited, sourceLine } = this.alignment;
    const token = edited.token(index);
    const line = edited.line(index);
    const from = at(sourceLine, line);
    const gap = from < 0 ? undefined : at(this.gaps, old.first(from));
    const follows = from >= 0 && (sourceLine[line - 1] ?? -1) === from - 1 && (line === 0) === (from === 0);
    const wasInline = gap ? !gap.broken : this.manner.spaced === true || edited.words[index] === '...';
    if (token.inlineBody && wasInline && !hosts) return follows ? spaced('', gap) : spaced(' ');
    if (follows && gap && !gap.broken && !isPython(old.syntax)) return spaced('', gap);
    const space = at(this.indents, line);
    const written = this.writtenBefore(index);
    const asked = blanksIn(index === 0 ? `\n${written}` : written);
    const told = !this.manner.loose && !this.view.selection.has('blank-lines');
    if (follows && gap?.broken) {
      const unchanged = asked === blanksIn(`${from === 0 ? '\n' : ''}${this.shownBefore(old.first(from))}`);
      const blanks = unchanged ? gap.blanks : told ? asked : this.manner.loose ? gap.blanks : longer(gap.blanks, asked);
      return { kind: 'break', blanks, space, kept: gap };
    }
    return { kind: 'break', blanks: told ? asked : longer(asked, this.blanksByStyle(index, gap)), space };
  }

  private blanksByStyle(index: number, own: Gap | undefined): string {
    const { old, edited, source, sourceLine, targetLine } = this.alignment;
    const [before, token] = [edited.tokens[index - 1], edited.token(index)];
    if (!before || token.kind === 'end' || closing.test(at(edited.words, index))) return '';
    // A new comment belongs to the line below, and takes over that line's blank lines.
    if (before.kind === 'comment' && before.startsLine) return at(source, index - 1) < 0 ? '' : (own?.blanks ?? '');
    const code = token.kind === 'comment' ? nextCode(edited.syntax, token) : token;
    const apart = this.style.blankLines(code);
    if (apart !== undefined) return apart;
    const isImport = (node?: Node): boolean => /^(?:future_)?import_(?:from_)?statement$/.test(node?.type.name ?? '');
    if (isImport(code.closes) && !isImport(code.opens)) return longer(own?.blanks ?? '', '\n');
    const line = edited.line(index);
    if (/^[:{]$|attribute|decorator/.test(code.closes?.type.name ?? ''))
      return targetLine[at(sourceLine, line) - 1] === -1 ? (own?.blanks ?? '') : '';
    // A new header takes the blank lines of the statement that it wraps.
    const below = token === code ? line + 1 : edited.line(code.index);
    const leads = token !== code || /^[:{]$/.test(edited.wordsOn(line).at(-1) ?? '');
    const wrapped = !own && leads ? (sourceLine[below] ?? -1) : -1;
    if (wrapped >= 0) return at(this.gaps, old.first(wrapped)).blanks;
    // The blank line above a deleted statement passes to the next one of its block.
    const gone = at(sourceLine, line - 1) + 1;
    const inherits = gone > 0 && targetLine[gone] === -1 && old.token(old.first(gone)).joint.depth === code.joint.depth;
    return longer(own?.blanks ?? '', inherits ? at(this.gaps, old.first(gone)).blanks : '');
  }

  private withinLine(index: number): Seam {
    const { old, edited, source } = this.alignment;
    const [before, token] = [edited.token(index - 1), edited.token(index)];
    const from = at(source, index);
    const written = this.writtenBefore(index);
    const kept = from > 0 && source[index - 1] === from - 1 ? at(this.gaps, from) : undefined;
    const asked = written.includes('\n');
    const inherits = this.manner.loose === true || this.view.selection.has('join-lines');
    if (kept?.broken && (asked || inherits)) {
      const escaped = isEscaped(kept);
      if (escaped || token.breakable || (asked && !isPython(old.syntax)))
        return { kind: escaped ? 'escaped' : 'break', blanks: kept.blanks, space: this.indentLike(from, index), kept };
    }
    if (asked) {
      const line = edited.line(index);
      const base = indentAt(edited.syntax.text, edited.token(edited.first(line)).start);
      const indent = indentAt(edited.syntax.text, token.start);
      const further =
        this.view.selection.has('dedent') && indent === `${base} ` ? this.style.indent : indent.slice(base.length);
      const space = indent.startsWith(base) ? at(this.indents, line) + this.style.converted(further) : indent;
      return { kind: isPython(old.syntax) && !token.breakable ? 'escaped' : 'break', blanks: blanksIn(written), space };
    }
    if (kept && !kept.broken) {
      const respaced = !this.manner.loose && kept.inline === this.shownBefore(from) && written !== kept.inline;
      return respaced && (written || !this.view.selection.has('operator-spaces')) ? spaced(written) : spaced('', kept);
    }
    const model = inherits && token.breakable && token.kind !== 'comment' ? this.breakLike(index) : undefined;
    if (model !== undefined) return { kind: 'break', blanks: '', space: this.indentLike(model, index) };
    if (this.manner.spaced || !this.view.selection.has('operator-spaces') || written.length > 1) return spaced(written);
    const space = this.style.space(before, token);
    return spaced(token.kind === 'comment' ? space || written : written || space);
  }

  /** An old line break that a joined line should get back before this token, although the edit changed its neighbours. */
  private breakLike(index: number): number | undefined {
    const { old, edited, source, target } = this.alignment;
    const token = edited.token(index);
    const [own, previous] = [at(source, index), at(source, index - 1)];
    const breaks = (from: number): boolean => from > 0 && !old.leadsLine(from) && at(this.gaps, from).broken;
    const isOperator = (place: number): boolean => /^(?:mark|keyword)$/.test(edited.token(place).kind);
    if (
      closing.test(at(edited.words, index)) ||
      (/^\/?>$/.test(token.type.name) && token.joint.type.name.startsWith('jsx'))
    ) {
      const opener = token.joint.first;
      return breaks(own) && at(source, opener.index) >= 0 && opener.index < index - 1 ? own : undefined;
    }
    const replaced =
      previous >= 0 &&
      target[previous + 1] === -1 &&
      breaks(previous + 1) &&
      !closing.test(at(old.words, previous + 1));
    if (!startsElement(edited, index)) {
      if (breaks(own) && isOperator(index) && token.opens === token) return own;
      return replaced && isOperator(index - 1) && token.closes === edited.token(index - 1) ? previous + 1 : undefined;
    }
    if (previous < 0 && opening.test(at(edited.words, index - 1))) return undefined;
    return breaks(own) ? own : replaced ? previous + 1 : (this.lists.get(token.joint) ?? undefined);
  }

  /** The indentation of an old continuation line, moved as far as its statement has moved. */
  private indentLike(from: number, index: number): string {
    const { old, edited } = this.alignment;
    const base = indentAt(old.syntax.text, old.token(old.first(old.line(from))).start);
    const line = edited.line(index);
    const first = edited.token(edited.first(line));
    const stayedInline = first.inlineBody && old.token(old.first(old.line(from))).inlineBody;
    const { indent } = at(this.gaps, from);
    return stayedInline ? indent : shifted(`${indent}.`, base, at(this.indents, line)).slice(0, -1);
  }

  private writtenBefore(index: number): string {
    const { edited } = this.alignment;
    return edited.syntax.text.slice(edited.tokens[index - 1]?.end ?? 0, edited.token(index).start);
  }

  private shownBefore(index: number): string {
    return this.view.text.slice(this.view.ends[index - 1] ?? 0, at(this.view.starts, index));
  }
}

/** The comma of `(a,)` does not count, since it makes the tuple. */
function isTrailingComma(side: Side, index: number): boolean {
  if (side.words[index] !== ',' || !closing.test(at(side.words, index + 1))) return false;
  const { joint, closes } = side.token(index);
  return !/^(?:tuple|subscript)/.test(joint.type.name) || closes?.first.closes?.type.name === ',';
}

function startsElement(side: Side, index: number): boolean {
  const { words } = side;
  return (
    isAttribute(side.token(index)) || (beforeElement.test(words[index - 1] ?? '') && !closing.test(at(words, index)))
  );
}

function blanksIn(gap: string): string {
  return gap.replace(/[^\n]/g, '').slice(1);
}
