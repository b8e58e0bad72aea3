import type { Language } from '../languages/language';

export interface ScannedLine {
  start: number;
  /** After its line break. */
  end: number;
  indent: string;
  /** Its text, trimmed, without comments, and with `"` for each character of a string. */
  code: string;
  /** How many brackets are open at its end. Negative if more were closed than opened. */
  depth: number;
  /** Whether it starts inside a string, and whether inside a block comment. */
  inString: boolean;
  inComment: boolean;
}

const python =
  /#.*|"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;
const rust = /\/\/.*|\/\*[^]*?(?:\*\/|$)|\bb?r(#*)"[^]*?(?:"\1|$)|"(?:\\[^]|[^\\"])*"?|'(?:\\.[^'\n]*|[^\\'\n])'/g;
const go = /\/\/.*|\/\*[^]*?(?:\*\/|$)|`[^`]*`?|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/g;
const others =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:"""|$)|`(?:\\[^]|[^\\`])*`?|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;
const stringsAndComments: Partial<Record<Language['name'], RegExp>> = { python, rust, go };

/**
 * Follows brackets, strings and comments through text that the parser cannot take, such as a fragment.
 * A regular expression or JSX text can mislead it, so whatever is concluded from it is checked by parsing.
 */
export function scanLines(text: string, language: Language): ScannedLine[] {
  // A line break inside a string becomes `"`, and one inside a comment `\r`, which tells how the next line starts.
  const masked = text.replace(stringsAndComments[language.name] ?? others, (found) =>
    /^[#/]/.test(found) ? found.replace(/[^\n]/g, ' ').replaceAll('\n', '\r') : '"'.repeat(found.length),
  );
  let depth = 0;
  return Array.from(text.matchAll(/[^\n]*\n|[^\n]+/g), ({ index: start, 0: line }) => {
    const code = masked.slice(start, start + line.length).trim();
    for (const [bracket] of code.matchAll(/[()[\]{}]/g)) depth += '([{'.includes(bracket) ? 1 : -1;
    const indent = /^[ \t]*/.exec(line)?.[0] ?? '';
    const inString = masked[start - 1] === '"';
    return { start, end: start + line.length, indent, code, depth, inString, inComment: masked[start - 1] === '\r' };
  });
}
