import { indentAt } from '../syntax/text';
import { at, type Syntax, textOf } from '../syntax/tree';
import type { Aside } from '../view/asides';
import type { Aliases, View } from '../view/render';
import { Alignment } from './align';
import { type Cargo, Carrier } from './carry';
import { docstringHomes } from './docstrings';
import { type Gap, gapsOf, type Passage, shifted } from './gaps';
import type { Match } from './match';
import { type Seam, Seams } from './seams';
import { Side } from './side';
import { Style } from './style';
import { unwrapShortened } from './unwrap';
import { wrapLongLines } from './wrap';

export interface Woven {
  text: string;
  /** The edited view, which the text must agree with. */
  edited: Side;
  /** The hidden text that it holds besides, and the tokens of the edited view that gave way to some of it. */
  carried: Aside[];
  replaced: Set<number>;
  released: Aside[];
}

/** Turns an edited view back into a file: its tokens, with the original's layout and hidden text between them. */
export function weave(view: View, matches: Match[], parsed: Syntax, names: Aliases): Woven {
  const edited = Side.edited(parsed, names);
  const alignment = new Alignment(Side.shown(view), edited, view, matches);
  const gaps = gapsOf(view);
  const homes = docstringHomes(alignment, view);
  const hosts = new Set([...homes.values()].flatMap(({ index, replaces }) => (replaces ? [] : index)));
  const style = new Style(view.syntax);
  const manner = { loose: matches.some(({ loose }) => loose), spaced: matches.every(({ spaced }) => spaced) };
  const layout = new Seams(alignment, view, gaps, style, manner);
  const seams = edited.tokens.map((_, index) => layout.before(index, hosts.has(index)));
  if (!manner.spaced && view.selection.has('join-lines')) {
    unwrapShortened(alignment, seams, gaps, style);
    wrapLongLines(alignment, seams, style);
  }
  const kept = new Set<Gap>();
  for (const [index, seam] of seams.entries()) {
    const commented = edited.tokens[index - 1]?.kind === 'comment' && seam.kept?.headAsides.length;
    if (seam.kept && !commented && Carrier.fits(seam.kept, index, alignment, homes)) kept.add(seam.kept);
    else seam.kept = undefined;
  }

  const carrier = new Carrier(alignment, gaps, seams, homes, (from) =>
    matches.some(
      ({ start, end }) =>
        start <= at(view.starts, from - 1) && at(view.starts, from - 1) < end && end <= at(view.starts, from),
    ),
  );
  const source = view.syntax;
  for (const aside of view.emptied)
    carrier.carryDocstring(
      { blanks: '', text: `${indentAt(source.text, aside.start)}${textOf(source, aside)}\n`, asides: [aside] },
      0,
    );
  for (const [index, gap] of gaps.entries()) if (!kept.has(gap)) carrier.carry(index);

  const words = [...edited.words];
  const replaced = new Set<number>();
  for (const [aside, { index, replaces }] of homes) {
    if (!replaces) continue;
    const { kind, space } = at(seams, index);
    const indent = indentAt(source.text, aside.start);
    words[index] = shifted(textOf(source, aside), indent, kind === 'break' ? space : indent).trimStart();
    replaced.add(index);
  }
  const pieces = seams.map(
    (seam, index) =>
      written(seam, carrier.cargo.get(index), edited.tokens[index - 1]?.kind === 'comment') + at(words, index),
  );
  const released = new Set(carrier.released);
  const carried = [...view.hidden, ...view.emptied].filter((aside) => !released.has(aside));
  // The first seam was laid out as if a line came before it.
  return { text: pieces.join('').slice(1), edited, carried, replaced, released: carrier.released };
}

function written({ kind, blanks, space, kept }: Seam, cargo: Cargo | undefined, afterComment: boolean): string {
  const inline = (cargo?.inline ?? '') + (kept?.inline ?? '');
  if (kind === 'space') return space + inline;
  const trailing = [...(cargo?.trailing ?? [])];
  const taken = afterComment || Boolean(kept?.headAsides.length);
  const head = (taken ? undefined : trailing.shift()) ?? kept?.head ?? (kind === 'escaped' ? ' \\' : '');
  const moved = (passages: Passage[] = []): string =>
    passages
      .map((passage) => {
        const follows =
          kept && indentAt(passage.text, 0).startsWith(kept.indent) && passage.asides[0]?.kind !== 'import';
        return passage.blanks + (follows ? shifted(passage.text, kept.indent, space) : passage.text);
      })
      .join('');
  const overflow = trailing.map((comment) => `${space}${comment.trim()}\n`).join('');
  const above = overflow + (cargo?.upper ?? '') + moved(kept?.detached);
  return `${head}\n${above}${blanks}${cargo?.lower ?? ''}${moved(kept?.attached)}${space}${inline}`;
}
