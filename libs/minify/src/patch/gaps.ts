import { hasNewline, indentAt } from '../syntax/text';
import { at } from '../syntax/tree';
import type { Aside } from '../view/asides';
import type { View } from '../view/render';

/** Whole lines that hold only hidden text. */
export interface Passage {
  /** The blank lines above it. */
  blanks: string;
  text: string;
  asides: Aside[];
}

/**
 * The original text between two shown tokens:
 * `head`, a line break, `detached`, `blanks`, `attached`, `indent`, `inline`. With no line break, it is all `inline`.
 */
export interface Gap {
  broken: boolean;
  /** The rest of the line before: a trailing comment, or Python's backslash. */
  head: string;
  headAsides: Aside[];
  /** What belongs to no one line: docstrings, imports, and comments that a blank line follows. */
  detached: Passage[];
  blanks: string;
  /** The comments right above the token. */
  attached: Passage[];
  indent: string;
  inline: string;
  inlineAsides: Aside[];
}

const noGap = gapOf([], '', []);

/** The gap before each shown token. The first counts as following a line break. */
export function gapsOf({ syntax: { text }, shown, hidden, emptied }: View): Gap[] {
  const stubEnds = new Map(emptied.map((aside) => [aside.first, aside.end]));
  let [start, next] = [0, 0];
  return shown.map((token, index) => {
    // Most gaps are a space or nothing. Sharing their empty lists saves most of the memory that they take.
    if (index > 0 && !hasNewline(text, start, token.start) && (hidden[next]?.start ?? Infinity) >= token.start) {
      const inline = text.slice(start, token.start);
      start = stubEnds.get(token) ?? token.end;
      return { ...noGap, inline };
    }
    const lines: Omit<Passage, 'blanks'>[] = index === 0 ? [{ text: '', asides: [] }] : [];
    let asides: Aside[] = [];
    for (let offset = start; offset < token.start; offset++) {
      const aside = hidden[next];
      if (aside?.start === offset) {
        asides.push(aside);
        offset = aside.end - 1;
        next++;
      } else if (text[offset] === '\n') {
        lines.push({ text: text.slice(start, offset), asides });
        [start, asides] = [offset + 1, []];
      }
    }
    const tail = text.slice(start, token.start);
    start = stubEnds.get(token) ?? token.end;
    return gapOf(lines, tail, asides);
  });
}

function gapOf([head, ...lines]: Omit<Passage, 'blanks'>[], tail: string, inlineAsides: Aside[]): Gap {
  const passages: Passage[] = [];
  let blanks = '';
  for (const { text, asides } of lines) {
    if (asides.length > 0) passages.push({ blanks, text: `${text}\n`, asides });
    blanks = asides.length > 0 ? '' : `${blanks}${text}\n`;
  }
  const indent = head ? (/^\s*/.exec(tail)?.[0] ?? '') : '';
  let split = passages.length;
  while (!blanks && split > 0 && leads(at(passages, split - 1), indent)) blanks = at(passages, --split).blanks;
  return {
    broken: head !== undefined,
    head: head?.text ?? '',
    headAsides: head?.asides ?? [],
    detached: passages.slice(0, split),
    blanks,
    attached: passages.slice(split).map((passage) => ({ ...passage, blanks: '' })),
    indent,
    inline: tail.slice(indent.length),
    inlineAsides,
  };
}

/** A comment that is indented further than the token closes the block before. */
function leads({ text, asides }: Passage, indent: string): boolean {
  return asides.every((aside) => aside.first.kind === 'comment') && indentAt(text, 0).length <= indent.length;
}

export function isEscaped(gap: Gap): boolean {
  return gap.headAsides.length === 0 && gap.head.endsWith('\\');
}

/** Swaps one indentation for another at the start of each line that has it. */
export function shifted(text: string, from: string, to: string): string {
  if (from === to) return text;
  return text
    .split('\n')
    .map((line) => (line && line.startsWith(from) ? to + line.slice(from.length) : line))
    .join('\n');
}
