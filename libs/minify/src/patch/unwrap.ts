import { at } from '../syntax/tree';
import { needsSpace } from '../view/spacing';
import type { Alignment } from './align';
import type { Gap } from './gaps';
import type { Separator } from './layout';
import type { Style } from './style';

const hasTrailingComma = (texts: string[]): boolean =>
  texts.some((word, index) => word === ',' && /^[)\]}]$/.test(texts[index + 1] ?? ''));

/**
 * Puts a statement on one line if it was wrapped for its length, and the edit has made it short enough.
 * One that would have fitted before was wrapped by choice, and stays so.
 */
export function unwrapShortened(
  { edited, old, sourceLine }: Alignment,
  separators: Separator[],
  gaps: Gap[],
  style: Style,
): void {
  for (const [line, from] of sourceLine.entries()) {
    if (from < 0) continue;
    const [texts, oldTexts] = [edited.textsOn(line), old.textsOn(from)];
    const removed = oldTexts.join(' ').length - texts.join(' ').length;
    if (removed <= 0 || hasTrailingComma(texts) || texts.some((word) => word.includes('\n'))) continue;
    const holdsComments = gaps
      .slice(old.first(from) + 1, old.first(from + 1))
      .some(
        (gap) =>
          gap.trailingComments.length + gap.detached.length + gap.attached.length + gap.inlineComments.length > 0,
      );
    const first = edited.first(line);
    const rest = edited.tokens.slice(first + 1, first + texts.length);
    // A line break that the edit itself has is meant, and so is one after an object's opening brace.
    const isJoinable = rest.every(({ index, start, kind, breakable, ancestor }) => {
      const isWritten = edited.syntax.text.slice(edited.token(index - 1).end, start).includes('\n');
      return (
        kind !== 'comment' &&
        (at(separators, index).kind === 'space' || (breakable && !isWritten && ancestor.type.name !== 'object'))
      );
    });
    if (holdsComments || !isJoinable) continue;
    const joined = rest.map((token): Separator => {
      const [separator, before] = [at(separators, token.index), edited.token(token.index - 1)];
      const space = style.space(before, token) || (needsSpace(edited.syntax, before, token) ? ' ' : '');
      return separator.kind === 'space' ? separator : { kind: 'space', blanks: '', space };
    });
    const spaces = [at(separators, first), ...joined].map(({ space, kept }) => space + (kept?.inline ?? ''));
    const width = [...spaces, ...texts].join('').length;
    if (width <= style.width && (width + removed > style.width || hasTrailingComma(oldTexts)))
      separators.splice(first + 1, joined.length, ...joined);
  }
}
