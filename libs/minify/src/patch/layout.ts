import { indentAt } from '../syntax/text';
import { at, isPython, nextCode, type Node } from '../syntax/tree';
import type { View } from '../view/render';
import type { Alignment } from './align';
import { type Gap, isEscaped, shifted } from './gaps';
import { lineIndents } from './indents';
import { closing, ListBreaks } from './lists';
import type { Match } from './match';
import type { Style } from './style';

/** The white space that goes before a token of the result. */
export interface Separator {
  /** Whether there is a line break, and whether a backslash escapes it. */
  kind: 'space' | 'break' | 'escaped';
  blanks: string;
  /** The space, or the indentation after the break. */
  space: string;
  /** The original gap, if the same two tokens are still neighbours. */
  kept?: Gap;
}

const longer = (a: string, b: string): string => (b.split('\n').length > a.split('\n').length ? b : a);
const spaced = (space: string, kept?: Gap): Separator => ({ kind: 'space', blanks: '', space, kept });

/** Lays out the edited view as the file: old gaps where tokens stayed together, the file's style elsewhere. */
export class Layout {
  private readonly indents: string[];
  private readonly lists: ListBreaks;
  private lineIndent = '';

  constructor(
    private readonly alignment: Alignment,
    private readonly view: View,
    private readonly gaps: Gap[],
    private readonly style: Style,
    /** A `loose` edit did not quote the view's white space, so it cannot mean to change it. */
    private readonly editStyle: Pick<Match, 'loose' | 'spaced'>,
  ) {
    this.indents = lineIndents(alignment, view, style);
    this.lists = new ListBreaks(alignment, gaps, style);
  }

  /** Call it for each token in order. `takesDocstring` says that a hidden docstring will go before the token. */
  before(index: number, takesDocstring: boolean): Separator {
    const separator = this.alignment.edited.leadsLine(index)
      ? this.beforeLine(index, takesDocstring)
      : (this.inSpreadList(index) ?? this.withinLine(index));
    if (separator.kind !== 'space') this.lineIndent = separator.space;
    return separator;
  }

  private inSpreadList(index: number): Separator | undefined {
    const isJoined = !this.editStyle.spaced && this.view.selection.has('join-lines');
    const space = this.lists.spread(index, this.lineIndent, isJoined && !this.writtenBefore(index).includes('\n'));
    return space === undefined ? undefined : { kind: 'break', blanks: '', space };
  }

  private beforeLine(index: number, takesDocstring: boolean): Separator {
    const { old, edited, sourceLine } = this.alignment;
    const token = edited.token(index);
    const line = edited.line(index);
    const from = at(sourceLine, line);
    const gap = from < 0 ? undefined : at(this.gaps, old.first(from));
    const follows = from >= 0 && (sourceLine[line - 1] ?? -1) === from - 1 && (line === 0) === (from === 0);
    const wasInline = gap ? !gap.broken : this.editStyle.spaced === true || edited.texts[index] === '...';
    if (token.inlineBody && wasInline && !takesDocstring) return follows ? spaced('', gap) : spaced(' ');
    if (follows && gap && !gap.broken && !isPython(old.syntax)) return spaced('', gap);
    const space = at(this.indents, line);
    const written = this.writtenBefore(index);
    const asked = blanksIn(index === 0 ? `\n${written}` : written);
    const blanksAreMeant = !this.editStyle.loose && !this.view.selection.has('blank-lines');
    if (follows && gap?.broken) {
      const unchanged = asked === blanksIn(`${from === 0 ? '\n' : ''}${this.shownBefore(old.first(from))}`);
      const blanks = unchanged
        ? gap.blanks
        : blanksAreMeant
          ? asked
          : this.editStyle.loose
            ? gap.blanks
            : longer(gap.blanks, asked);
      return { kind: 'break', blanks, space, kept: gap };
    }
    return { kind: 'break', blanks: blanksAreMeant ? asked : longer(asked, this.blanksByStyle(index, gap)), space };
  }

  private blanksByStyle(index: number, own: Gap | undefined): string {
    const { old, edited, source, sourceLine, targetLine } = this.alignment;
    const [before, token] = [edited.tokens[index - 1], edited.token(index)];
    if (!before || token.kind === 'end' || closing.test(at(edited.texts, index))) return '';
    // A new comment belongs to the line below, and takes over that line's blank lines.
    if (before.kind === 'comment' && before.startsLine) return at(source, index - 1) < 0 ? '' : (own?.blanks ?? '');
    const code = token.kind === 'comment' ? nextCode(edited.syntax, token) : token;
    const apart = this.style.blankLines(code);
    if (apart !== undefined) return apart;
    const isImport = (node?: Node): boolean => /^(?:future_)?import_(?:from_)?statement$/.test(node?.type.name ?? '');
    if (isImport(code.nodeBefore) && !isImport(code.nodeAfter)) return longer(own?.blanks ?? '', '\n');
    const line = edited.line(index);
    if (/^[:{]$|attribute|decorator/.test(code.nodeBefore?.type.name ?? ''))
      return targetLine[at(sourceLine, line) - 1] === -1 ? (own?.blanks ?? '') : '';
    // A new header takes the blank lines of the statement that it wraps.
    const below = token === code ? line + 1 : edited.line(code.index);
    const leads = token !== code || /^[:{]$/.test(edited.textsOn(line).at(-1) ?? '');
    const wrapped = !own && leads ? (sourceLine[below] ?? -1) : -1;
    if (wrapped >= 0) return at(this.gaps, old.first(wrapped)).blanks;
    // The blank line above a deleted statement passes to the next one of its block.
    const gone = at(sourceLine, line - 1) + 1;
    const inherits =
      gone > 0 && targetLine[gone] === -1 && old.token(old.first(gone)).ancestor.depth === code.ancestor.depth;
    return longer(own?.blanks ?? '', inherits ? at(this.gaps, old.first(gone)).blanks : '');
  }

  private withinLine(index: number): Separator {
    const { old, edited, source } = this.alignment;
    const [before, token] = [edited.token(index - 1), edited.token(index)];
    const from = at(source, index);
    const written = this.writtenBefore(index);
    const kept = from > 0 && source[index - 1] === from - 1 ? at(this.gaps, from) : undefined;
    const asked = written.includes('\n');
    const inherits = this.editStyle.loose === true || this.view.selection.has('join-lines');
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
      const respaced = !this.editStyle.loose && kept.inline === this.shownBefore(from) && written !== kept.inline;
      return respaced && (written || !this.view.selection.has('operator-spaces')) ? spaced(written) : spaced('', kept);
    }
    const model = inherits && token.breakable && token.kind !== 'comment' ? this.lists.breakLike(index) : undefined;
    if (model !== undefined) return { kind: 'break', blanks: '', space: this.indentLike(model, index) };
    if (this.editStyle.spaced || !this.view.selection.has('operator-spaces') || written.length > 1)
      return spaced(written);
    const space = this.style.space(before, token);
    return spaced(token.kind === 'comment' ? space || written : written || space);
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

function blanksIn(gap: string): string {
  return gap.replace(/[^\n]/g, '').slice(1);
}
