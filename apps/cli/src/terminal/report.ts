import { paint, printable } from './text';

export interface JsonOption {
  json?: boolean;
}

export interface RepoOptions extends JsonOption {
  repo?: string;
}

/** Prints a result as JSON under `--json`, otherwise for people. */
export function report<T>(options: JsonOption, result: T, render: (result: T) => string): void {
  process.stdout.write(`${options.json ? JSON.stringify(result, null, 2) : render(result)}\n`);
}

export function isFigure(cell: string): boolean {
  return /^[-+−]?\$?[\d,.]+%?$|^(unknown|-)?$/.test(cell);
}

/** Aligned columns; a column of figures is aligned to the right. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const body = rows.map((row) => row.map((cell) => printable(cell).replace(/\s+/g, ' ')));
  const columns = header.map((title, index) => ({
    width: body.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), title.length),
    right: body.every((row) => isFigure(row[index] ?? '')),
  }));
  const line = (row: readonly string[]): string =>
    columns
      .map(({ width, right }, index) => (row[index] ?? '')[right ? 'padStart' : 'padEnd'](width))
      .join('  ')
      .trimEnd();
  return [paint('bold', line(header)), ...body.map(line)].join('\n');
}
