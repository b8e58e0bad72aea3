import { hasNewline, indentAt } from '../syntax/text';
import { at } from '../syntax/tree';
import type { Hideable } from '../view/hideables';
import type { View } from '../view/render';

/** A line that holds only hidden text. A docstring or a block comment counts as one line. */
export interface HiddenLine {
  /** The blank lines above it. */
  blanks: string;
  text: string;
  hideables: Hideable[];
}

/**
 * The original text between two shown tokens:
 * `head`, a line break, `detached`, `blanks`, `attached`, `indent`, `inline`. With no line break, it is all `inline`.
 */
export interface Gap {
  broken: boolean;
  /** The rest of the line before: a trailing comment, or Python's backslash. */
  head: string;
  trailingComments: Hideable[];
  /** Hidden lines that are not about the next token: docstrings, imports, and comments that a blank line follows. */
  detached: HiddenLine[];
  blanks: string;
  /** The comments right above the token. */
  attached: HiddenLine[];
  indent: string;
  inline: string;
  inlineComments: Hideable[];
}

const noGap = gapOf([], '', []);

/** The gap before each shown token. The first counts as following a line break. */
export function gapsOf({ syntax: { text }, shown, hidden, emptied }: View): Gap[] {
  const stubEnds = new Map(emptied.map((hideable) => [hideable.first, hideable.end]));
  let [start, next] = [0, 0];
  return shown.map((token, index) => {
    // Most gaps are a space or nothing. Sharing their empty lists saves most of the memory that they take.
    if (index > 0 && !hasNewline(text, start, token.start) && (hidden[next]?.start ?? Infinity) >= token.start) {
      const inline = text.slice(start, token.start);
      start = stubEnds.get(token) ?? token.end;
      return { ...noGap, inline };
    }
    const lines: Omit<HiddenLine, 'blanks'>[] = index === 0 ? [{ text: '', hideables: [] }] : [];
    let hideables: Hideable[] = [];
    for (let offset = start; offset < token.start; offset++) {
      const hideable = hidden[next];
      if (hideable?.start === offset) {
        hideables.push(hideable);
        offset = hideable.end - 1;
        next++;
      } else if (text[offset] === '\n') {
        lines.push({ text: text.slice(start, offset), hideables });
        [start, hideables] = [offset + 1, []];
      }
    }
    const tail = text.slice(start, token.start);
    start = stubEnds.get(token) ?? token.end;
    return gapOf(lines, tail, hideables);
  });
}

function gapOf([head, ...lines]: Omit<HiddenLine, 'blanks'>[], tail: string, inlineComments: Hideable[]): Gap {
  const hiddenLines: HiddenLine[] = [];
  let blanks = '';
  for (const { text, hideables } of lines) {
    if (hideables.length > 0) hiddenLines.push({ blanks, text: `${text}\n`, hideables });
    blanks = hideables.length > 0 ? '' : `${blanks}${text}\n`;
  }
  const indent = head ? (/^\s*/.exec(tail)?.[0] ?? '') : '';
  let split = hiddenLines.length;
  while (!blanks && split > 0 && leads(at(hiddenLines, split - 1), indent)) blanks = at(hiddenLines, --split).blanks;
  return {
    broken: head !== undefined,
    head: head?.text ?? '',
    trailingComments: head?.hideables ?? [],
    detached: hiddenLines.slice(0, split),
    blanks,
    attached: hiddenLines.slice(split).map((hiddenLine) => ({ ...hiddenLine, blanks: '' })),
    indent,
    inline: tail.slice(indent.length),
    inlineComments,
  };
}

/** Whether a comment is about the token below. One that is indented further belongs to the block before. */
function leads({ text, hideables }: HiddenLine, indent: string): boolean {
  return hideables.every((hideable) => hideable.first.kind === 'comment') && indentAt(text, 0).length <= indent.length;
}

export function isEscaped(gap: Gap): boolean {
  return gap.trailingComments.length === 0 && gap.head.endsWith('\\');
}

/** Swaps one indentation for another at the start of each line that has it. */
export function shifted(text: string, from: string, to: string): string {
  if (from === to) return text;
  return text
    .split('\n')
    .map((line) => (line && line.startsWith(from) ? to + line.slice(from.length) : line))
    .join('\n');
}
