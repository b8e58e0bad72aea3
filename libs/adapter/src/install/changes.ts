import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { attempt, readText, writeWhole } from '../files';
import { addItems, type Item, removeItems } from './json-edit';

/** One thing that `install` writes. */
export type Change =
  /** A file of our own. */
  | { file: string; content: string; executable?: boolean }
  /** Items added to lists in the user's JSON settings, which may have comments. */
  | { file: string; items: Item[] }
  /** A table added to the end of the user's TOML file. Its first line is its header. */
  | { file: string; append: string };

/** A change that was made, with what it takes to undo it. */
export interface Done {
  change: Change;
  /** The file, and the folders above it, that did not exist before; innermost first. */
  created: string[];
  /** The text that went in, at its offset, and a hash of the file as it was left. */
  inserted?: { at: number; text: string; replaced: string; hash: string }[];
  /** How much of each item's path existed before. */
  depths?: number[];
}

function missingFrom(path: string): string[] {
  return existsSync(path) ? [] : [path, ...missingFrom(dirname(path))];
}

/** Throws where writing the text back would not give the same bytes. */
function textOf(file: string): string | undefined {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  if (bytes && !isUtf8(bytes)) throw new Error(`${file} is not UTF-8. Save it as that, then try again.`);
  return bytes?.toString();
}

/** Keeps the file's mode, and a link to it, as dotfile managers make. */
function rewrite(file: string, text: string, mode: number): void {
  mkdirSync(dirname(file), { recursive: true });
  if (existsSync(file)) writeWhole(realpathSync(file), text, statSync(file).mode & 0o777);
  else writeWhole(file, text, mode);
}

/** The least stretch of `before` that must be replaced to give `after`. */
function differenceOf(before: string, after: string): NonNullable<Done['inserted']>[number] {
  let [at, tail] = [0, 0];
  while (at < before.length && before[at] === after[at]) at++;
  while (tail < before.length - at && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [text, replaced] = [after.slice(at, after.length - tail), before.slice(at, before.length - tail)];
  return { at, text, replaced, hash: hashOf(after) };
}

/** Works out a change without making it. Throws, naming the fix, where the file is not ours to change. */
export function draft(change: Change): { done: Done; text: string } {
  const { file } = change;
  const before = textOf(file);
  const done: Done = { change, created: missingFrom(file) };
  if ('content' in change) {
    if (before === undefined || before === change.content) return { done, text: change.content };
    throw new Error(`${file} exists and is not as Economizer wrote it. Move it away, then install again.`);
  }

  let text = before ?? '';
  done.inserted = [];
  const step = (after: string): void => {
    done.inserted?.push(differenceOf(text, after));
    text = after;
  };
  if ('items' in change) done.depths = addItems(file, text, change.items, step);
  else {
    const lines = (/(^|\n)$/.test(text) ? '' : '\n') + change.append;
    step(text + (text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines));
  }
  return { done, text };
}

export function apply({ done: { change }, text }: ReturnType<typeof draft>): void {
  rewrite(change.file, text, 'executable' in change && change.executable ? 0o755 : 0o644);
}

/** Byte for byte where the file is as we left it; otherwise our part is taken out of what is there now. */
function withoutOurs({ change, inserted = [], depths = [] }: Done, now: string): string {
  if ('content' in change) return now === change.content ? '' : now;
  if (inserted.at(-1)?.hash === hashOf(now)) {
    return inserted.reduceRight(
      (text, step) => text.slice(0, step.at) + step.replaced + text.slice(step.at + step.text.length),
      now,
    );
  }
  if ('items' in change) return removeItems(change.file, now, change.items, depths);
  return withoutTable(now, change.append.slice(1, change.append.indexOf(']')));
}

/** Keys and subtables that were added to it go too: left behind, they would join another table or break the file. */
function withoutTable(toml: string, table: string): string {
  let isOurs = false;
  const lines = toml.split(/(?<=\n)/).filter((line) => {
    const header = /^\uFEFF?\s*\[\[?(.+?)\]\]?\s*(#.*)?\s*$/.exec(line)?.[1]?.replace(/[\s"']/g, '');
    if (header !== undefined) isOurs = `${header}.`.startsWith(`${table}.`);
    return !isOurs || /^\s*(#|$)/.test(line);
  });
  return lines.join('');
}

/** Returns false where a file of ours stays, because the user has changed it. */
export function undo(done: Done): boolean {
  const { file } = done.change;
  const now = textOf(file);
  const rest = now === undefined ? '' : withoutOurs(done, now);
  const isOurs = 'content' in done.change;
  if ((isOurs || done.created.includes(file)) && /^\s*(\{\s*\}\s*)?$/.test(rest)) rmSync(file, { force: true });
  else if (now !== undefined && rest !== now) rewrite(file, rest, 0o644);
  // Only an empty folder can be removed this way.
  for (const folder of done.created) attempt(() => rmdirSync(folder));
  return !isOurs || rest === '';
}

/** Whether the change is still in force. */
export function isInPlace(done: Done): boolean {
  const now = readText(done.change.file);
  if (now === undefined) return false;
  return 'content' in done.change
    ? now === done.change.content
    : attempt(() => withoutOurs(done, now) !== now) === true;
}
