import type { Patched, PatchOptions, SourceFile } from '../api';
import { languageOf } from '../languages/registry';
import { normalised, savedLike } from '../syntax/text';
import { at, isPython, type Syntax } from '../syntax/tree';
import { syntaxOf } from '../view/minify';
import { possibleAliases, renames, withShortNames } from '../view/names';
import { render } from '../view/render';
import { selected, type Selection } from '../view/transforms';
import { type Applied, apply, noShortNames, type ShortNames, spliced } from './apply';
import { blockMatchers, locate, type Place, type Rendering, renderingsOf } from './locate';
import { type Edit, type Match, withUnixLines } from './match';
import { Refusal } from './refusal';

/** In characters. A patch holds three trees of the file, which for dense code take about 800 times its size. */
export const largestPatchedFile = 2 ** 20;

/** An edit, and what to call it in a refusal. */
export interface NamedEdit extends Edit {
  name: string;
}

export function patch(file: SourceFile, edits: readonly Edit[], options: PatchOptions = {}): Promise<Patched> {
  return patchNamed(
    file,
    edits.map((edit, index) => ({ ...edit, name: `block ${index + 1}` })),
    options,
  );
}

/**
 * Edits that match the file as it stands are applied together, so that one may open a block and another close it.
 * One that does not is tried on the result of those before it.
 */
export async function patchNamed(file: SourceFile, edits: NamedEdit[], options: PatchOptions): Promise<Patched> {
  const selection = selected(options);
  if (file.text.length > largestPatchedFile && languageOf(file.path))
    throw new Refusal(
      'unsafe',
      `${file.path} is larger than ${largestPatchedFile / 2 ** 20} MB, the limit for patching a source file. Edit it another way.`,
    );
  const parsed = await syntaxOf(file);
  let state: Applied = {
    text: normalised(file.text),
    syntax: typeof parsed === 'string' ? undefined : parsed,
    notes: [],
  };
  const names = await shortNames(state.syntax, selection, options);
  const notes = new Set(typeof parsed === 'string' ? [`Patched as plain text, since ${parsed}.`] : []);
  let pending = edits.map(withUnixLines);
  while (pending.length > 0) {
    const renderings = state.syntax ? renderingsOf(state.syntax, selection, names.aliases) : [{ text: state.text }];
    const places = withBlockNames(file, pending.slice(0, 1), () => compatiblePlaces(renderings, pending));
    const current = state;
    state = withBlockNames(file, pending.slice(0, places.length), () =>
      applyPlaces(current, renderings, places, names),
    );
    for (const note of state.notes) notes.add(note);
    pending = pending.slice(places.length);
  }
  withBlockNames(file, edits, () => refuseOtherEncoding(file, state.text));
  return { path: file.path, before: file.text, text: savedLike(file.text, state.text), notes: [...notes] };
}

/** A file of plain ASCII may declare any encoding, under which new characters, saved as UTF-8, would be misread. */
function refuseOtherEncoding({ path, text }: SourceFile, result: string): void {
  const declared = languageOf(path)?.encoding?.exec(result)?.[1];
  const beyondAscii = /[\u0080-\uFFFF]/;
  if (declared && !/^utf[-_]?8/i.test(declared) && beyondAscii.test(result) && !beyondAscii.test(text))
    throw new Refusal(
      'unsafe',
      `The file declares the encoding ${declared}. Write characters outside ASCII as escapes.`,
    );
}

async function shortNames(
  syntax: Syntax | undefined,
  selection: Selection,
  { aliases }: PatchOptions,
): Promise<ShortNames> {
  if (aliases) return { ...noShortNames, aliases };
  if (!syntax || !isPython(syntax) || !renames(selection)) return noShortNames;
  const names = await withShortNames([render(syntax, selection)], selection);
  return { aliases: names.aliases, stale: await possibleAliases(syntax) };
}

function withBlockNames<T>({ path }: SourceFile, edits: NamedEdit[], work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.reason, `${path}, ${edits.map(({ name }) => name).join(', ')}: ${error.message}`);
  }
}

/** Locates the first edit, and as many after it as can be applied with it: in one rendering, and without overlap. */
function compatiblePlaces(renderings: Rendering[], edits: Edit[]): Place[] {
  const places: Place[] = [];
  for (const edit of edits) {
    const place = locate(renderings, edit, blockMatchers);
    if (place instanceof Refusal && places.length === 0) throw place;
    if (place instanceof Refusal || !renderings.some((rendering) => matchesIn(rendering, [...places, place]))) break;
    places.push(place);
  }
  return places;
}

export function matchesIn(rendering: Rendering, places: Place[]): Match[] | undefined {
  const matches = places.flatMap((place) => place.get(rendering) ?? []).sort((a, b) => a.start - b.start);
  const apart = matches.every((match, index) => {
    const before = matches[index - 1];
    return !before || (before.end <= match.start && before.start < match.start);
  });
  return apart && matches.length === places.length ? matches : undefined;
}

/** Whether the code, its strings and comments aside, has spaces that no view has. */
function isSpaced({ replacement }: Match): boolean {
  return /\S [-+*/=<>:]=? |, \S/.test(replacement.replace(/"[^"\n]*"|'[^'\n]*'|`[^`]*`|(?:#|\/\/).*/g, '""'));
}

/** Where SEARCH matches in several renderings, the edit is applied in the first in which the result parses. */
export function applyPlaces(state: Applied, renderings: Rendering[], places: Place[], names: ShortNames): Applied {
  const refusals: Refusal[] = [];
  const spaced = matchesIn(at(renderings, renderings.length - 1), places)?.every(isSpaced);
  let unchanged: Applied | undefined;
  for (const rendering of renderings) {
    const matches = matchesIn(rendering, places)?.map((match) => ({ ...match, spaced }));
    if (!matches) continue;
    if (!state.syntax) return { text: spliced(state.text, matches).text, notes: [] };
    try {
      const applied = apply(rendering, matches, state.syntax, names);
      if (applied.text !== state.text) return applied;
      unchanged = applied;
    } catch (error) {
      // Only a result that does not parse suggests that the edit was meant for another rendering.
      if (!(error instanceof Refusal) || error.reason !== 'syntax') throw error;
      refusals.push(error);
    }
  }
  if (unchanged) return unchanged;
  throw at(refusals, 0);
}
