import { indentAt } from '../syntax/text';
import { at, type Syntax, textOf } from '../syntax/tree';
import type { Hideable } from '../view/hideables';
import type { Aliases, View } from '../view/render';
import { Alignment } from './align';
import { type Insertions, Relocator } from './relocate';
import { docstringDestinations } from './docstrings';
import { type Gap, gapsOf, type HiddenLine, shifted } from './gaps';
import type { Match } from './match';
import { type Separator, Layout } from './layout';
import { TokenLines } from './token-lines';
import { Style } from './style';
import { unwrapShortened } from './unwrap';
import { wrapLongLines } from './wrap';

export interface Reprinted {
  text: string;
  /** The edited view, which the text must agree with. */
  edited: TokenLines;
  /** The hidden text that the result must hold, and the `""` tokens that a hidden docstring replaced. */
  preserved: Hideable[];
  replaced: Set<number>;
  deletedDocs: Hideable[];
}

/** Turns an edited view back into a file: its tokens, with the original's layout and hidden text between them. */
export function reprint(view: View, matches: Match[], parsed: Syntax, names: Aliases): Reprinted {
  const edited = TokenLines.edited(parsed, names);
  const alignment = new Alignment(TokenLines.shown(view), edited, view, matches);
  const gaps = gapsOf(view);
  const destinations = docstringDestinations(alignment, view);
  const takesDocstring = new Set([...destinations.values()].flatMap(({ index, replaces }) => (replaces ? [] : index)));
  const style = new Style(view.syntax);
  const editStyle = { loose: matches.some(({ loose }) => loose), spaced: matches.every(({ spaced }) => spaced) };
  const layout = new Layout(alignment, view, gaps, style, editStyle);
  const separators = edited.tokens.map((_, index) => layout.before(index, takesDocstring.has(index)));
  if (!editStyle.spaced && view.selection.has('join-lines')) {
    unwrapShortened(alignment, separators, gaps, style);
    wrapLongLines(alignment, separators, style);
  }
  const kept = new Set<Gap>();
  for (const [index, separator] of separators.entries()) {
    const commented = edited.tokens[index - 1]?.kind === 'comment' && separator.kept?.trailingComments.length;
    if (separator.kept && !commented && Relocator.fits(separator.kept, index, alignment, destinations))
      kept.add(separator.kept);
    else separator.kept = undefined;
  }

  const relocator = new Relocator(alignment, gaps, separators, destinations, (from) =>
    matches.some(
      ({ start, end }) =>
        start <= at(view.starts, from - 1) && at(view.starts, from - 1) < end && end <= at(view.starts, from),
    ),
  );
  const source = view.syntax;
  for (const hideable of view.emptied)
    relocator.relocateDocstring(
      {
        blanks: '',
        text: `${indentAt(source.text, hideable.start)}${textOf(source, hideable)}\n`,
        hideables: [hideable],
      },
      0,
    );
  for (const [index, gap] of gaps.entries()) if (!kept.has(gap)) relocator.relocate(index);

  const texts = [...edited.texts];
  const replaced = new Set<number>();
  for (const [hideable, { index, replaces }] of destinations) {
    if (!replaces) continue;
    const { kind, space } = at(separators, index);
    const indent = indentAt(source.text, hideable.start);
    texts[index] = shifted(textOf(source, hideable), indent, kind === 'break' ? space : indent).trimStart();
    replaced.add(index);
  }
  const pieces = separators.map(
    (separator, index) =>
      written(separator, relocator.insertions.get(index), edited.tokens[index - 1]?.kind === 'comment') +
      at(texts, index),
  );
  const deletedDocs = new Set(relocator.deletedDocs);
  const preserved = [...view.hidden, ...view.emptied].filter((hideable) => !deletedDocs.has(hideable));
  // The first separator starts with a line break, as if a line came before it.
  return { text: pieces.join('').slice(1), edited, preserved, replaced, deletedDocs: relocator.deletedDocs };
}

function written(
  { kind, blanks, space, kept }: Separator,
  insertions: Insertions | undefined,
  afterComment: boolean,
): string {
  const inline = (insertions?.inline ?? '') + (kept?.inline ?? '');
  if (kind === 'space') return space + inline;
  const trailing = [...(insertions?.trailing ?? [])];
  const taken = afterComment || Boolean(kept?.trailingComments.length);
  const head = (taken ? undefined : trailing.shift()) ?? kept?.head ?? (kind === 'escaped' ? ' \\' : '');
  const moved = (hiddenLines: HiddenLine[] = []): string =>
    hiddenLines
      .map((hiddenLine) => {
        const follows =
          kept && indentAt(hiddenLine.text, 0).startsWith(kept.indent) && hiddenLine.hideables[0]?.kind !== 'import';
        return hiddenLine.blanks + (follows ? shifted(hiddenLine.text, kept.indent, space) : hiddenLine.text);
      })
      .join('');
  const overflow = trailing.map((comment) => `${space}${comment.trim()}\n`).join('');
  const above = overflow + (insertions?.upper ?? '') + moved(kept?.detached);
  return `${head}\n${above}${blanks}${insertions?.lower ?? ''}${moved(kept?.attached)}${space}${inline}`;
}
