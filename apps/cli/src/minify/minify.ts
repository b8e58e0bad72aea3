import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { plural } from '@economizer/format/plural';
import { count, percent } from '@economizer/format/figures';
import type { Options, TokenReport } from '@economizer/minify/api';
import { minify } from '@economizer/minify/view/minify';
import { sumOfReports, tokenReport } from '@economizer/minify/view/report';
import { selected } from '@economizer/minify/view/transforms';
import { type JsonOption, report, table } from '../terminal/report';
import { printable } from '../terminal/text';
import { minifyFolder, notUtf8 } from './folder';

interface MinifyOptions extends Options, JsonOption {
  out?: string;
  report?: boolean;
}

export async function minifyPath(path: string, options: MinifyOptions): Promise<void> {
  selected(options);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder ${path}.`);
  if (!stats.isDirectory() && options.out) throw new Error('--out is for a folder. Redirect the output of one file.');
  await (stats.isDirectory() ? forFolder(path, options) : forFile(path, options));
}

async function forFile(path: string, options: MinifyOptions): Promise<void> {
  const bytes = readFileSync(path);
  const isReport = options.json || options.report;
  if (!isUtf8(bytes)) {
    if (isReport) throw new Error(`${path} is not UTF-8 text, so its tokens cannot be counted. Convert it first.`);
    tell(path, notUtf8);
    process.stdout.write(bytes);
    return;
  }
  const file = { path, text: bytes.toString() };
  const { language, text, table: names, aliases, note, map } = await minify(file, options);
  if (note) tell(path, note);
  if (!isReport) {
    // The table goes last, where it displaces no shebang and no position.
    process.stdout.write(text + names);
    return;
  }
  const tokens = await tokenReport(file, options);
  const result = { path, language, note, tokens, text: text + names, aliases: Object.fromEntries(aliases), map };
  report(options, result, () => tokenTable(tokens));
}

async function forFolder(folder: string, options: MinifyOptions): Promise<void> {
  const { level, transforms, out } = options;
  const counts = options.json ?? options.report ?? false;
  const files = await minifyFolder({ folder, out, counts, options: { level, transforms } });
  for (const { path, note } of files) if (note && /^(?:Partly u|U)nchanged/.test(note)) tell(path, note);
  const tokens = sumOfReports(files.flatMap((file) => file.tokens ?? []));
  const size = (side: 'before' | 'after'): number => files.reduce((sum, { characters }) => sum + characters[side], 0);
  const [before, after] = [size('before'), size('after')];
  const summary = `${plural(files.length, 'source file')}${out ? ` written to ${printable(out)}` : ''}: ${count(before)} characters before, ${count(after)} after (${percent(before && 1 - after / before)} fewer).`;
  report(options, { tokens, files }, () =>
    counts ? `${tokenTable(tokens)}\n${summary}` : `${summary}\nAdd --report for the tokens that each transform saves.`,
  );
}

function tell(path: string, note: string): void {
  process.stderr.write(printable(`${path}: ${note}\n`));
}

function tokenTable({ before, after, transforms }: TokenReport): string {
  const row = (name: string, saved: number): string[] => [name, count(saved), percent(before && saved / before)];
  const rows = [...transforms.map(({ transform, saved }) => row(transform, saved)), row('all', before - after)];
  return `${table(['transform', 'tokens saved', 'share'], rows)}\n\n${count(before)} tokens before, ${count(after)} after (cl100k).`;
}
