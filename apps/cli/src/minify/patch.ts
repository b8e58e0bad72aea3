import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Options } from '@economizer/minify/api';
import { blockFormat, parseBlocks } from '@economizer/minify/patch/blocks';
import { type Changes, changesOf } from '@economizer/minify/patch/changes';
import { patchFiles } from '@economizer/minify/patch/files';
import { selected } from '@economizer/minify/view/transforms';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';

export async function patchFromInput(
  options: Options & JsonOption & { root: string; dryRun?: boolean },
): Promise<void> {
  selected(options);
  if (!statSync(options.root, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`There is no folder ${options.root}.`);
  if (process.stdin.isTTY) throw new Error(`Pipe in blocks of this form:\n${blockFormat}`);
  const input = await buffer(process.stdin);
  if (!isUtf8(input)) throw new Error('The blocks are not UTF-8 text. Save them as UTF-8.');
  const changes = changesOf(await patchFiles(options.root, parseBlocks(input.toString()), options));
  report(options, changes, shownChanges);
}

/** A pipe gets the diff's own bytes, so that it can be applied. */
export function shownChanges({ diff, notes }: Changes): string {
  const text = [diff.replace(/\n$/, '') || 'Nothing changed.', ...notes].join('\n');
  return process.stdout.isTTY ? printable(text.replaceAll('\r\n', '\n')) : text;
}
