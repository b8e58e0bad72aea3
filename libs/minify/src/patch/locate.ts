import type { Transform } from '../api';
import { lineNumber, linesOf, lineStart, withoutWhitespace } from '../syntax/text';
import { at, floorIndex, type Syntax } from '../syntax/tree';
import { offsetInSource } from '../view/position-map';
import { type Aliases, render, type View } from '../view/render';
import type { Selection } from '../view/transforms';
import { type Edit, looseLines, type Match, partOfLines, wholeLines } from './match';
import { quoted, Refusal } from './refusal';

/** A text that SEARCH may quote: a view of the file or, with no `view`, the file itself. */
export interface Rendering {
  text: string;
  view?: View;
  /** This view is never shown. It matches edits that quote the file's comments but not its spacing. */
  looseOnly?: boolean;
}

/** The view that the edit's author was shown comes first, and the original last. */
export function renderingsOf(syntax: Syntax, selection: Selection, aliases: Aliases): Rendering[] {
  const shown = render(syntax, selection, aliases);
  const views = shown.aliases.size > 0 ? [shown, render(syntax, selection)] : [shown];
  const bare = render(syntax, new Set(['blank-lines', 'operator-spaces']));
  return [
    ...views.map((view) => ({ text: view.text, view })),
    { text: bare.text, view: bare, looseOnly: true },
    { text: syntax.text },
  ];
}

/** One place in a file, with its match in each rendering that has one. */
export type Place = Map<Rendering, Match>;

export type Matcher = (rendering: Rendering, edit: Edit) => Match[];

const exactly: Matcher = ({ text, looseOnly }, edit) => (looseOnly ? [] : wholeLines(text, edit));
const loosely: Matcher = ({ view }, edit) => (view && edit.search.trim() ? looseLines(view, edit) : []);
const inPart: Matcher = ({ text, looseOnly }, edit) =>
  looseOnly || !edit.search.trim() ? [] : partOfLines(text, edit);

/** Tried from the strictest to the loosest. The first that finds a match decides. */
export const blockMatchers = [exactly, loosely, inPart];

export function locate(renderings: Rendering[], edit: Edit, matchers: Matcher[]): Place | Refusal {
  const [shown, original] = [at(renderings, 0), at(renderings, renderings.length - 1)];
  if (edit.search === '') {
    if (shown.text.trim())
      return new Refusal('missing', 'SEARCH is empty, but the file is not. Quote the lines to change.');
    return new Map([[shown, { start: 0, end: shown.text.length, replacement: edit.replace }]]);
  }
  for (const matcher of matchers) {
    const places = placesOf(renderings, edit, matcher);
    const seen = [...places].filter(([, place]) => place.has(shown));
    // A second match inside a hidden comment is no ambiguity, if the match in the code is also in the original.
    const candidates = seen.some(([, place]) => place.size > 1)
      ? [...places].filter(([offset, place]) => place.has(shown) || !isHidden(shown.view, offset))
      : [...places];
    if (candidates.length === 1) return at(candidates, 0)[1];
    if (candidates.length > 1) {
      const lines = candidates.map(([offset]) => lineNumber(original.text, offset)).sort((a, b) => a - b);
      const advice = 'Add neighbouring lines to SEARCH and REPLACE until it matches one.';
      return new Refusal(
        'ambiguous',
        `SEARCH is ambiguous: it matches several places (original lines ${lines.join(', ')}). ${advice}`,
      );
    }
  }
  return new Refusal(
    'missing',
    `SEARCH was not found. Copy the lines exactly as they were shown.${nearest(shown.text, edit.search)}`,
  );
}

/** The places that match, by their offset in the original. */
function placesOf(renderings: Rendering[], edit: Edit, matcher: Matcher): Map<number, Place> {
  const places = new Map<number, Place>();
  for (const rendering of renderings)
    for (const match of matcher(rendering, edit)) {
      const start = match.start + Math.max(0, rendering.text.slice(match.start, match.end).search(/\S/));
      const offset = rendering.view ? offsetInSource(rendering.view, start) : start;
      places.set(offset, (places.get(offset) ?? new Map<Rendering, Match>()).set(rendering, match));
    }
  return places;
}

function isHidden(view: View | undefined, offset: number): boolean {
  return [...(view?.hidden ?? []), ...(view?.emptied ?? [])].some(({ start, end }) => start <= offset && offset < end);
}

/** Quotes the lines that share most words with the search text. */
function nearest(text: string, search: string): string {
  const wordsIn = (line: string): string[] => line.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const wanted = new Set(wordsIn(search));
  const lines = linesOf(text);
  const height = search.split('\n').filter((line) => withoutWhitespace(line)).length;
  const scores = lines.map((line) => wordsIn(line).reduce((sum, word) => sum + (wanted.has(word) ? 1 : -0.5), 0));
  let [best, bestScore, score] = [-1, 0, 0];
  for (const [index, added] of scores.entries()) {
    score += added - (scores[index - height] ?? 0);
    if (score > bestScore) [best, bestScore] = [index, score];
  }
  return best < 0 ? '' : ` The closest are:${quoted(lines.slice(Math.max(0, best - height + 1), best + 1).join('\n'))}`;
}

/** Restates matches against a view without some transforms, in which one of this view's lines may be several. */
export function withoutTransforms(
  view: View,
  matches: Match[],
  dropped: readonly Transform[],
): { view: View; matches: Match[] } {
  if (dropped.length === 0) return { view, matches };
  const apart = render(
    view.syntax,
    new Set([...view.selection].filter((name) => !dropped.includes(name))),
    view.aliases,
  );
  const indexOf = new Map(apart.shown.map((token, index) => [token, index]));
  /** Where a line start of this view lies in the other. */
  const moved = (offset: number): number => {
    const index = floorIndex(view.starts, offset);
    const token = view.shown[index];
    return token ? at(apart.starts, indexOf.get(token) ?? -1) + offset - at(view.starts, index) : offset;
  };
  const restated = matches.map((match) => {
    const start = lineStart(view.text, match.start);
    const end = view.text.indexOf('\n', match.end - 1) + 1;
    const replacement = view.text.slice(start, match.start) + match.replacement + view.text.slice(match.end, end);
    return { ...match, start: moved(start), end: moved(end), replacement };
  });
  // The replacements are still written in the first view's layout.
  const selection = new Set([...view.selection].filter((name) => name !== 'merge-imports'));
  return { view: { ...apart, selection }, matches: restated };
}
