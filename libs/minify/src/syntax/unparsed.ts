import type { Language } from '../languages/language';
import { type ScannedLine, scanLines } from './scan';
import { at, type Span } from './tree';

/** The search parses a file piece by piece, and gives up after this many times the file's size. */
const searchEffort = 30;

/** Lines that continue the statement above although they are not indented further. */
const continuation = /^(?:[)\]}{>]|<\/|\/>|(?:else|elif|except|catch|finally|where)\b)/;

/**
 * Finds the smallest statements that the grammar rejects, so that the rest of the file can still be minified.
 * Each span covers whole lines, without the last line break. Undefined if a bracket or a string is left open.
 *
 * tree-sitter's own error nodes are no use here: they can cover a whole file, and take strings for code. So the file is
 * split into statements by indentation, and each is parsed alone, inside the headers of the blocks that hold it.
 */
export function findUnparsed(text: string, language: Language, parses: (text: string) => boolean): Span[] | undefined {
  // The last line shows whether the file ends inside a string or a comment.
  const all = scanLines(`${text}\n`, language);
  const last = at(all, all.length - 1);
  if (last.inString || last.inComment) return undefined;
  let budget = searchEffort * Math.max(text.length, 10_000);
  const accepts = (piece: string): boolean => (budget -= piece.length) > 0 && parses(piece);
  const textOf = (lines: ScannedLine[]): string => text.slice(lines[0]?.start ?? 0, lines.at(-1)?.end ?? 0);
  const emptyBody = ([first]: ScannedLine[]): string => (language.name === 'python' ? `${first?.indent ?? ''}_\n` : '');

  function search(lines: ScannedLine[], depth: number, above: string, below: string): Span[] | undefined {
    const found: Span[] = [];
    for (const statement of statementsIn(lines, depth)) {
      if (accepts(above + textOf(statement) + below)) continue;
      const [first, end] = [at(statement, 0), at(statement, statement.length - 1)];
      if (budget <= 0 || end.depth !== depth) return undefined;
      const inner = searchBodies(statement, above, below);
      found.push(...(inner?.length ? inner : [{ start: first.start, end: end.end - 1 }]));
    }
    return found;
  }

  /** Undefined unless the statement parses with its bodies empty. */
  function searchBodies(statement: ScannedLine[], above: string, below: string): Span[] | undefined {
    const parts = headersAndBodies(statement);
    const outline = parts.map((part, index) => (index % 2 === 0 ? textOf(part) : emptyBody(part)));
    if (parts.length === 1 || !accepts(above + outline.join('') + below)) return undefined;
    const found: Span[] = [];
    for (let index = 1; index < parts.length; index += 2) {
      const [before, after] = [above + outline.slice(0, index).join(''), outline.slice(index + 1).join('') + below];
      if (accepts(before + textOf(at(parts, index)) + after)) continue;
      const inner = search(at(parts, index), at(parts, index - 1).at(-1)?.depth ?? 0, before, after);
      if (!inner?.length) return undefined;
      found.push(...inner);
    }
    return found;
  }

  return search(all.slice(0, -1), 0, '', '');
}

const isQuoted = ({ inString, inComment }: ScannedLine): boolean => inString || inComment;

/** Splits lines that lie inside `depth` brackets. Comments and blank lines between statements are left out. */
function statementsIn(lines: ScannedLine[], depth: number): ScannedLine[][] {
  const statements: ScannedLine[][] = [];
  let between: ScannedLine[] = [];
  let previous: ScannedLine | undefined;
  for (const line of lines) {
    const current = statements.at(-1);
    const endsComment = line.inComment && between.length === 0;
    if (!line.code && !line.inString && !endsComment) {
      between.push(line);
      continue;
    }
    const continues =
      current &&
      previous &&
      (isQuoted(line) ||
        previous.depth > depth ||
        line.indent.length > at(current, 0).indent.length ||
        continuation.test(line.code) ||
        isDecorated(current, previous));
    if (continues) current.push(...between, line);
    else statements.push(line.inComment ? [...between, line] : [line]);
    [between, previous] = [[], line];
  }
  return statements;
}

/** Whether the statement so far is only decorators or attributes. */
function isDecorated(statement: ScannedLine[], last: ScannedLine): boolean {
  const { indent } = at(statement, 0);
  const head = statement.findLast((line) => line.indent === indent && /^[^)\]}]/.test(line.code));
  return /^(?:@|#\[)/.test(head?.code ?? '') && !/[;}]$/.test(last.code);
}

/** Alternates between runs of lines at the statement's own indentation and runs that are indented further. */
function headersAndBodies(statement: ScannedLine[]): ScannedLine[][] {
  const parts: ScannedLine[][] = [[]];
  const { indent } = at(statement, 0);
  for (const line of statement) {
    const inBody = parts.length % 2 === 0;
    if (line.code && !isQuoted(line) && line.indent.length > indent.length !== inBody) parts.push([]);
    at(parts, parts.length - 1).push(line);
  }
  return parts;
}
