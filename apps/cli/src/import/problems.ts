import type { FileProblem } from '@economizer/traces/history/files';
import { paint, printable } from '../terminal/text';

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
