import { at } from '../syntax/tree';
import { needsSpace } from '../view/spacing';
import type { Alignment } from './align';
import type { Gap } from './gaps';
import type { Seam } from './seams';
import type { Style } from './style';

const hasTrailingComma = (words: string[]): boolean =>
  words.some((word, index) => word === ',' && /^[)\]}]$/.test(words[index + 1] ?? ''));

/**
 * Puts a statement on one line if it was wrapped for its length, and the edit has made it short enough.
 * One that would have fitted before was wrapped by choice, and stays so.
 */
export function unwrapShortened(
  { edited, old, sourceLine }: Alignment,
  seams: Seam[],
  gaps: Gap[],
  style: Style,
): void {
  for (const [line, from] of sourceLine.entries()) {
    if (from < 0) continue;
    const [words, oldWords] = [edited.wordsOn(line), old.wordsOn(from)];
    const removed = oldWords.join(' ').length - words.join(' ').length;
    if (removed <= 0 || hasTrailingComma(words) || words.some((word) => word.includes('\n'))) continue;
    const holdsComments = gaps
      .slice(old.first(from) + 1, old.first(from + 1))
      .some((gap) => gap.headAsides.length + gap.detached.length + gap.attached.length + gap.inlineAsides.length > 0);
    const first = edited.first(line);
    const rest = edited.tokens.slice(first + 1, first + words.length);
    // A line break that the edit itself has is meant, and so is one after an object's opening brace.
    const isJoinable = rest.every(({ index, start, kind, breakable, joint }) => {
      const isWritten = edited.syntax.text.slice(edited.token(index - 1).end, start).includes('\n');
      return (
        kind !== 'comment' &&
        (at(seams, index).kind === 'space' || (breakable && !isWritten && joint.type.name !== 'object'))
      );
    });
    if (holdsComments || !isJoinable) continue;
    const joined = rest.map((token): Seam => {
      const [seam, before] = [at(seams, token.index), edited.token(token.index - 1)];
      const space = style.space(before, token) || (needsSpace(edited.syntax, before, token) ? ' ' : '');
      return seam.kind === 'space' ? seam : { kind: 'space', blanks: '', space };
    });
    const spaces = [at(seams, first), ...joined].map(({ space, kept }) => space + (kept?.inline ?? ''));
    const width = [...spaces, ...words].join('').length;
    if (width <= style.width && (width + removed > style.width || hasTrailingComma(oldWords)))
      seams.splice(first + 1, joined.length, ...joined);
  }
}
