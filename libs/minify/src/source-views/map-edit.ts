import type { SourceFile } from '../api';
import { noShortNames } from '../patch/apply';
import { locate, type Matcher, type Place, type Rendering, renderingsOf } from '../patch/locate';
import { type Edit, type Match, occurrences, withUnixLines } from '../patch/match';
import { applyPlaces, matchesIn } from '../patch/patch';
import { Refusal } from '../patch/refusal';
import { sharedEnds } from '../patch/sequences';
import { lineStart } from '../syntax/text';
import { at } from '../syntax/tree';
import { syntaxOf } from '../view/minify';
import { offsetInSource } from '../view/position-map';
import { selected } from '../view/transforms';
import type { ViewLevel } from './excerpt';

/** An edit as an agent's edit tool takes it: of any text, in one place or in all. */
export interface Replacement extends Edit {
  everywhere?: boolean;
}

function matchesOf(text: string, { search, replace }: Edit, limit?: number): Match[] {
  let free = 0;
  const apart = (start: number): boolean => start >= free && (free = start + search.length) > 0;
  return occurrences(text, search, apart, limit).map((start) => ({
    start,
    end: start + search.length,
    replacement: replace,
  }));
}

const anywhere: Matcher = ({ text, looseOnly }, edit) => (looseOnly ? [] : matchesOf(text, edit));

/**
 * Restates replacements in a view as one in the file, with `\n` for line endings, for the agent's own tool to make.
 * Gives undefined for those that the tool can judge as they are. Throws a `Refusal` if they cannot be mapped safely.
 */
export async function mapEdits(file: SourceFile, given: Replacement[], level: ViewLevel): Promise<Edit | undefined> {
  const edits = given.map(withUnixLines);
  const syntax = await syntaxOf(file);
  if (typeof syntax === 'string' || edits.some(({ search }) => search === '')) return undefined;
  const renderings = renderingsOf(syntax, selected({ level }), noShortNames.aliases);
  const shown = at(renderings, 0);
  // Text that is in neither is refused below: a tool that matches loosely would replace the comments around it too.
  const isPlain = (edit: Replacement): boolean =>
    shown.text.includes(edit.search)
      ? edit.everywhere === true && isSpelledAlike(shown, syntax.text, edit)
      : syntax.text.includes(edit.search);
  if (edits.every(isPlain)) return undefined;
  const places = edits.flatMap((edit) =>
    edit.everywhere && shown.text.includes(edit.search) ? allPlaces(shown, edit) : onePlace(renderings, edit),
  );
  if (!renderings.some((rendering) => matchesIn(rendering, places)))
    throw new Refusal('unsafe', 'The edits overlap, or only some of them quote the view. Make them one at a time.');
  try {
    const { text } = applyPlaces({ text: syntax.text, syntax, notes: [] }, renderings, places, noShortNames);
    return text === syntax.text ? undefined : smallestEdit(syntax.text, text);
  } catch (error) {
    // An agent may break a file with one edit and mend it with the next, as it could without us.
    if (error instanceof Refusal && error.reason === 'syntax' && places.every((place) => place.size > 1))
      return undefined;
    throw error;
  }
}

/** Whether the file has the search text at each place where the view has it. Counting would include hidden text. */
function isSpelledAlike({ text, view }: Rendering, original: string, edit: Edit): boolean {
  const lead = Math.max(0, edit.search.search(/\S/));
  return matchesOf(text, edit, Infinity).every(
    ({ start }) => view && original.startsWith(edit.search, offsetInSource(view, start + lead) - lead),
  );
}

function onePlace(renderings: Rendering[], edit: Edit): Place {
  const place = locate(renderings, edit, [anywhere]);
  if (place instanceof Refusal) throw place;
  return place;
}

function allPlaces(shown: Rendering, edit: Edit): Place[] {
  return matchesOf(shown.text, edit, Infinity).map((match) => new Map([[shown, match]]));
}

/** The lines that differ, with enough lines around them to be found in one place and to leave some text on each side. */
function smallestEdit(before: string, after: string): Edit {
  const [head, tail] = sharedEnds(before, after);
  for (let margin = 1; ; margin *= 2) {
    const start = lineStart(before, Math.max(0, head - margin));
    // The file's last line may have no ending, so the last `\n` is never part of the edit.
    const end = before.indexOf('\n', Math.min(before.length - tail + margin - 1, before.length - 1));
    const edit = {
      search: before.slice(start, end),
      replace: after.slice(start, Math.max(start, end + after.length - before.length)),
    };
    const isWhole = start === 0 && end === before.length - 1;
    if (isWhole || (edit.replace.trim() && before.indexOf(edit.search) === before.lastIndexOf(edit.search)))
      return edit;
  }
}
