import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceFile } from '@economizer/minify/api';
import { languageOf } from '@economizer/minify/languages/registry';
import { largestPatchedFile } from '@economizer/minify/patch/patch';
import type { CountTokens } from '@economizer/minify/view/tokenizer';

function git(cwd: string, ...args: string[]): string {
  const { status, stdout } = spawnSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error('Run this inside a Git checkout, with git installed.');
  return stdout;
}

export function checkoutRoot(cwd: string): string {
  return realpathSync(git(cwd, 'rev-parse', '--show-toplevel').replace(/\n$/, ''));
}

/** Source files that Git does not ignore. A symbolic link could lead out of the checkout, so none is followed. */
export function sourcePaths(root: string): string[] {
  const listed = new Set(git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0'));
  return [...listed].filter(
    (path) => languageOf(path) && lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  );
}

const wordsIn = (text: string): Set<string> =>
  new Set(
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu),
  );

/** By the words that a path shares with the issue, rare ones counting more. A path that it quotes comes first. */
export function rankedByWords(paths: string[], issue: string): string[] {
  const wanted = wordsIn(issue);
  const shared = paths.map((path) => [...wordsIn(path)].filter((word) => wanted.has(word)));
  const spread = new Map<string, number>();
  for (const word of shared.flat()) spread.set(word, (spread.get(word) ?? 0) + 1);
  const scored = paths.map((path, index) => {
    const rarity = (shared[index] ?? []).reduce(
      (sum, word) => sum + Math.log(1 + paths.length / (spread.get(word) ?? 1)),
      0,
    );
    const isTest = /(?:^|[/._])(?:tests?|spec)[/._]/i.test(path);
    return { path, score: (issue.includes(path) ? 1000 : 0) + (1 + rarity) * (isTest ? 0.5 : 1) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ path }) => path);
}

/** No tokenizer makes one token of more bytes than this on real code, so a larger file is passed over unread. */
const maxBytesPerToken = 10;
/** Packing ends once this many files in a row have not fitted. */
const maxMisses = 50;

export interface Packed {
  files: SourceFile[];
  tokens: number;
  /** Every file fitted. */
  whole: boolean;
}

/** Takes files in order for as long as they fit. */
export function pack(root: string, paths: string[], budget: number, count: CountTokens): Packed {
  const packed: Packed = { files: [], tokens: 0, whole: true };
  let misses = 0;
  for (const path of paths) {
    const room = budget - packed.tokens;
    const largest = Math.min(room * maxBytesPerToken, largestPatchedFile);
    const bytes = lstatSync(join(root, path)).size <= largest ? readFileSync(join(root, path)) : undefined;
    if (bytes && !isUtf8(bytes)) continue;
    const text = bytes?.toString();
    const tokens = text === undefined ? Infinity : count(text);
    if (text !== undefined && tokens <= room) {
      packed.files.push({ path, text });
      packed.tokens += tokens;
      misses = 0;
    } else {
      packed.whole = false;
      if (++misses === maxMisses) break;
    }
  }
  return packed;
}
