import type { FileProblem } from '@economizer/traces/history/files';
import { type History, type HistoryOptions, readHistory } from '@economizer/traces/history/history';
import { Progress } from '../terminal/progress';
import { paint, printable } from '../terminal/text';

/** Reads transcripts, with a progress bar. */
export function read(paths: string[], { labels, repo }: Omit<HistoryOptions, 'progress'>): History {
  let bar: Progress | undefined;
  const progress = (files: number): (() => void) => {
    bar = new Progress('Reading', files);
    return () => bar?.advance();
  };
  const history = readHistory(paths, { labels, repo, progress });
  bar?.clear();
  return history;
}

/** A line for standard error. */
export function problemLine(label: string, text: string): string {
  return `${paint('yellow', label, process.stderr)} ${printable(text)}\n`;
}

export function fileProblemLines({ skipped, warnings }: Record<'skipped' | 'warnings', FileProblem[]>): string[] {
  return [
    ...skipped.map(({ file, reason }) => problemLine('skipped:', `${file} ${reason}.`)),
    ...warnings.map(({ file, reason }) => problemLine('warning:', `${file} ${reason}.`)),
  ];
}
