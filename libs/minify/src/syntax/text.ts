import { diffArrays } from 'diff';

const bom = '\uFEFF';

/** The form that everything here works on: no byte order mark, and every line ended by `\n`. */
export function normalised(saved: string): string {
  const text = (saved.startsWith(bom) ? saved.slice(1) : saved).replaceAll('\r\n', '\n');
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** Saves an edited, normalised text as `original` was saved. A line that did not change keeps its own ending. */
export function savedLike(original: string, edited: string): string {
  const endings = original.match(/\r?\n/g) ?? [];
  const crlf = endings.filter((ending) => ending.length === 2).length;
  const usual = crlf * 2 > endings.length ? '\r\n' : '\n';
  let text = edited.replaceAll('\n', usual);
  if (crlf > 0 && crlf < endings.length) {
    let line = 0;
    text = '';
    for (const { value, added, removed } of diffArrays(linesOf(normalised(original)), linesOf(edited))) {
      if (removed) line += value.length;
      else for (const each of value) text += each + (added ? usual : (endings[line++] ?? usual));
    }
  }
  const unended = /[^\n\uFEFF]/.test(original.slice(-1));
  return (original.startsWith(bom) ? bom : '') + (unended ? text.replace(/\r?\n$/, '') : text);
}

/** The lines of a normalised text, without their endings. */
export function linesOf(text: string): string[] {
  return text.split('\n').slice(0, -1);
}

export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineNumber(text: string, offset: number): number {
  return lineStarts(text.slice(0, offset)).length;
}

/** The indentation of the line that holds `offset`. A form feed resets it, as it does for Python. */
export function indentAt(text: string, offset: number): string {
  let start = lineStart(text, offset);
  let end = start;
  for (let code = text.charCodeAt(end); code === 32 || code === 9 || code === 12; code = text.charCodeAt(++end))
    if (code === 12) start = end + 1;
  return text.slice(start, end);
}

/** Looks no further than `end`, unlike `indexOf`, so that a file of one long line stays linear. */
export function hasNewline(text: string, start: number, end: number): boolean {
  for (let offset = start; offset < end; offset++) if (text.charCodeAt(offset) === 10) return true;
  return false;
}

export function withoutWhitespace(text: string): string {
  return text.replace(/\s+/g, '');
}
