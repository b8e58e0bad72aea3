import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { fields, isFields, valueAt } from '@economizer/traces/fields';

/** A value for the end of the list at `path`. The list, and the objects above it, are made if they are missing. */
export interface Item {
  path: string[];
  value: unknown;
  /** The value goes at `path` itself, where there must be none yet. */
  isWhole?: true;
  /** With `isWhole`: a value of the user's own stays, in place of ours. */
  yields?: true;
}

function settingsIn(file: string, text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ' '), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  if (errors.length === 0 && isFields(value ?? {})) return value ?? {};
  const line = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
  throw new Error(`${file} is not a JSON object (line ${line}). Mend it, then try again.`);
}

/** Keeps the file's comments, indentation, line ends and byte order mark. Undefined removes. */
function edit(text: string, path: (string | number)[], value: unknown): string {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const body = text.slice(mark.length);
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  return mark + applyEdits(body, modify(body, path, value, { formattingOptions }));
}

/** Reports the text after each item, and returns how much of each item's path existed. */
export function addItems(file: string, original: string, items: Item[], step: (text: string) => void): number[] {
  const before = settingsIn(file, original);
  let text = original;
  return items.map(({ path, value, isWhole, yields }) => {
    const along = path.map((_, at) => valueAt(before, path.slice(0, at + 1)));
    if (yields && along.at(-1) !== undefined) return path.length;
    if (isWhole && along.at(-1) !== undefined)
      throw new Error(`${file} has its own "${path.join('.')}". Remove it, then try again.`);
    const wrong = along.findIndex(
      (each, at) => each !== undefined && !(at < path.length - 1 ? isFields : Array.isArray)(each),
    );
    if (wrong >= 0)
      throw new Error(
        `${file}: "${path.slice(0, wrong + 1).join('.')}" has an unexpected type. Mend it, then try again.`,
      );
    step((text = edit(text, isWhole ? path : [...path, -1], value)));
    return along.filter((each) => each !== undefined).length;
  });
}

const isSame = (parsed: unknown, value: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(parsed)), value);

/** The hooks of a group, or else the value itself. The user may have added hooks of their own to a group of ours. */
const partsOf = (value: unknown): unknown[] => [fields(value).hooks ?? value].flat();

export function hasItems(file: string, text: string, items: Item[]): boolean {
  const settings = settingsIn(file, text);
  return items.every(({ path, value, yields }) => {
    if (yields) return true;
    const present = [valueAt(settings, path) ?? []].flat().flatMap(partsOf);
    return partsOf(value).every((part) => present.some((each) => isSame(each, part)));
  });
}

function withoutEntry(text: string, path: (string | number)[], list: unknown[], index: number): string {
  // The library's removal of a list's last item can leave a stray character in a list written on one line.
  const cut = edit(text, [...path, index], undefined);
  const errors: ParseError[] = [];
  parse(cut.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  return errors.length === 0 ? cut : edit(text, path, list.toSpliced(index, 1));
}

/**
 * Removes the items from their lists, and every hook there whose JSON `isOurs`. Also removes the lists and objects that
 * were made for the items, if nothing else is in them now.
 */
export function removeItems(
  file: string,
  original: string,
  items: Item[],
  depths: number[],
  isOurs: (json: string) => boolean,
): string {
  let text = original;
  const now = (path: string[]): unknown => valueAt(settingsIn(file, text), path);
  items.forEach(({ path, value, isWhole }, at) => {
    const isDue = (part: unknown): boolean =>
      isOurs(JSON.stringify(part)) || partsOf(value).some((own) => isSame(part, own));
    const before = text;
    if (isWhole && isDue(now(path) ?? null)) text = edit(text, path, undefined);
    for (let list = now(path); Array.isArray(list); list = now(path)) {
      const index = list.findLastIndex((each) => partsOf(each).some(isDue));
      if (index < 0) break;
      const parts = partsOf(list[index]);
      text = parts.every(isDue)
        ? withoutEntry(text, path, list, index)
        : withoutEntry(text, [...path, index, 'hooks'], parts, parts.findLastIndex(isDue));
    }
    for (let depth = path.length; text !== before && depth > (depths[at] ?? 0); depth--) {
      if (Object.keys(now(path.slice(0, depth)) ?? [0]).length === 0)
        text = edit(text, path.slice(0, depth), undefined);
    }
  });
  return text;
}
