/** Null is unknown: an empty cell, not a zero. `digits` are a number that is written out already. */
export type CsvCell = string | number | null | { digits: string };

export type CsvFilters = Record<string, string | number | boolean | undefined>;

/** For dollars and shares: to four places, and never in exponent form. */
export const decimal = (value: number | null): CsvCell => (value === null ? null : { digits: value.toFixed(4) });

/**
 * RFC 4180, after a byte-order mark: without one, Excel reads UTF-8 as the local code page. The filters that chose the
 * rows stand in a last column, where they stay with a row that is copied and disturb no program that reads the file.
 */
export function csvOf(header: readonly string[], rows: readonly (readonly CsvCell[])[], filters: CsvFilters): string {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined && value !== '');
  const named = cellOf(given.map(([name, value]) => `${name}=${value}`).join(' ') || 'none');
  const names = [...header, 'filters'].map((name) => (/^\w[\w-]*$/.test(name) ? name : cellOf(name)));
  const lines = [names, ...rows.map((row) => [...row.map(cellOf), named])];
  return `\uFEFF${lines.map((line) => `${line.join(',')}\r\n`).join('')}`;
}

/**
 * Texts come from traces. A spreadsheet runs a cell that starts like a formula, even a quoted one; and where its locale
 * splits at semicolons, a cell can start after any of those.
 */
function cellOf(cell: CsvCell): string {
  if (typeof cell !== 'string') return typeof cell === 'number' ? String(cell) : (cell?.digits ?? '');
  const inert = cell.replace(/(^|[;,\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${inert.replaceAll('"', '""')}"`;
}
