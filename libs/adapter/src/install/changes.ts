import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse } from 'smol-toml';
import { hashOf } from '@economizer/contracts/hash';
import { attempt, foldersUpFrom, readText } from '../files';
import { addItems, hasItems, type Item, removeItems } from './json-edit';
import { rewrite, targetOf, textOf } from './user-file';

/** One thing that `install` writes. */
export type Change =
  /** A file of our own. */
  | { file: string; content: string; executable?: boolean }
  /** Items added to lists in the user's JSON settings, which may have comments. */
  | { file: string; items: Item[] }
  /** A table added to the end of the user's TOML file. Its first line is its header. */
  | { file: string; append: string };

/** A change that was made, with what it takes to undo it. */
export interface AppliedChange {
  change: Change;
  /** The file, and the folders above it, that did not exist before; innermost first. */
  created: string[];
  /** The text that went in, at its offset, and a hash of the file as it was left. */
  inserted?: { at: number; text: string; replaced: string; hash: string }[];
  /** How much of each item's path existed before. */
  depths?: number[];
}

const tableOf = ({ append }: { append: string }): string => append.slice(1, append.indexOf(']'));

function missingFrom(path: string): string[] {
  return existsSync(path) ? [] : [path, ...missingFrom(dirname(path))];
}

/** The least stretch of `before` that must be replaced to give `after`. */
function differenceOf(before: string, after: string): NonNullable<AppliedChange['inserted']>[number] {
  let [at, tail] = [0, 0];
  while (at < before.length && before[at] === after[at]) at++;
  while (tail < before.length - at && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [text, replaced] = [after.slice(at, after.length - tail), before.slice(at, before.length - tail)];
  return { at, text, replaced, hash: hashOf(after) };
}

/** Works out a change without making it. Throws, naming the fix, where the file is not ours to change. */
export function draft(change: Change): { done: AppliedChange; text: string } {
  const { file } = change;
  const before = textOf(file);
  const done: AppliedChange = { change, created: missingFrom(targetOf(file)) };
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
    if (!attempt(() => parse(text.replace(/^\uFEFF/, ''))))
      throw new Error(
        `${file} is not valid TOML, has its own [${tableOf(change)}], or lists such tables inline. Mend it, then try again.`,
      );
  }
  return { done, text };
}

export function apply({ done: { change }, text }: ReturnType<typeof draft>): void {
  rewrite(change.file, text, 'executable' in change && change.executable ? 0o755 : 0o644);
}

/** Whichever copy of Economizer wrote it: a command that starts our hook, Codex's relay, or a call of that. */
const isOurHook = (text: string): boolean =>
  /\/hook\.js'? [a-z-]+ [\w:]+ 2>\/dev\/null|"server":"economizer"|\/codex-relay\.js/.test(text);

/** Byte for byte where the file is as we left it; otherwise our part is taken out of what is there now. */
function withoutOurs({ change, inserted = [], depths = [] }: AppliedChange, now: string): string {
  if ('content' in change) return now === change.content ? '' : now;
  if (inserted.at(-1)?.hash === hashOf(now)) {
    return inserted.reduceRight(
      (text, step) => text.slice(0, step.at) + step.replaced + text.slice(step.at + step.text.length),
      now,
    );
  }
  if ('items' in change) return removeItems(change.file, now, change.items, depths, isOurHook);
  return withoutTable(now, tableOf(change));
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
export function undo(done: AppliedChange): boolean {
  const { file } = done.change;
  const now = textOf(file);
  const rest = now === undefined ? '' : withoutOurs(done, now);
  const isOurs = 'content' in done.change;
  const target = targetOf(file);
  const isNew = done.created.includes(target);
  if ((isOurs || isNew) && /^\s*(\{\s*\}\s*)?$/.test(rest)) rmSync(isNew ? target : file, { force: true });
  else if (now !== undefined && rest !== now) rewrite(file, rest);
  // Only an empty folder can be removed this way.
  for (const folder of done.created) attempt(() => rmdirSync(folder));
  return !isOurs || rest === '';
}

/**
 * What some copy of Economizer has left in a change's file, as if it were on record. The record is lost with a rebuilt
 * container, and dotfiles come to a second machine without it.
 */
export function foundAt(change: Change): AppliedChange | undefined {
  const now = textOf(change.file);
  if (now === undefined) return undefined;
  if (!('content' in change)) {
    const done = { change, created: [] };
    // A table of the same name may be the user's own.
    return withoutOurs(done, now) === now || ('append' in change && !isOurHook(now)) ? undefined : done;
  }
  const isOurs =
    now === change.content || isOurHook(now) || /Written by .?economizer|"(\.\/)?economizer(\.js)?"/i.test(now);
  const created = foldersUpFrom(dirname(change.file)).filter((folder) => /\/economizer(\/[^/]+)?$/.test(folder));
  return isOurs ? { change: { ...change, content: now }, created } : undefined;
}

/** Whether the change is still in force. */
export function isInPlace(done: AppliedChange): boolean {
  const { change } = done;
  const now = readText(change.file);
  if (now === undefined) return false;
  if ('content' in change) return now === change.content;
  return (
    attempt(() => ('items' in change ? hasItems(change.file, now, change.items) : withoutOurs(done, now) !== now)) ===
    true
  );
}
