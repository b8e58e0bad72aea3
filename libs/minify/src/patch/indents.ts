import { indentAt } from '../syntax/text';
import { at, isPython } from '../syntax/tree';
import type { View } from '../view/render';
import type { Alignment } from './align';
import type { Style } from './style';

/** The indentation that each line of the edited view gets in the file. */
export function lineIndents(alignment: Alignment, view: View, style: Style): string[] {
  const { old, edited } = alignment;
  const lines = Array.from({ length: edited.lineCount }, (_, line) => {
    const token = edited.token(edited.first(line));
    const written = indentAt(edited.syntax.text, token.start);
    const source = at(alignment.sourceLine, line);
    if (source < 0) return { token, written };
    const was = old.token(old.first(source));
    // A line keeps its original indentation unless the edit moved it: in Python to another block level, elsewhere sideways.
    const stayed =
      isPython(old.syntax) && token.kind !== 'comment'
        ? was.level === token.level && was.startsLine && was.kind !== 'comment'
        : written === indentAt(view.text, at(view.starts, old.first(source)));
    return { token, written, original: stayed ? indentAt(old.syntax.text, was.start) : undefined };
  });
  if (!isPython(old.syntax)) return lines.map(({ written, original }) => original ?? style.converted(written));

  // A block is indented like an old statement in it, or else by the file's unit. The edit's own widths decide only the nesting.
  interface Block {
    parent?: Block;
    original?: string;
    indent?: string;
  }
  const open: Block[] = [{ indent: '' }];
  const blocks = lines.map(({ token, original }) => {
    if (token.kind === 'comment' && token.level < open.length) return at(open, token.level);
    open.length = Math.min(open.length, token.level + 1);
    const block = (open[token.level] ??= { parent: open.at(-1) });
    if (token.kind !== 'comment') block.original ??= original;
    return block;
  });
  const indentsWritten = new Map<string, string>();
  return lines.map(({ token, written, original }, line) => {
    const block = at(blocks, line);
    const outer = block.parent?.indent ?? '';
    block.indent ??=
      block.original?.startsWith(outer) && block.original !== outer ? block.original : outer + style.indent;
    if (token.kind !== 'comment') {
      if (token.startsLine) indentsWritten.set(written, block.indent);
      return block.indent;
    }
    const previous = edited.tokens[edited.first(line) - 1];
    return (
      original ?? (previous && previous.level > token.level ? indentsWritten.get(written) : undefined) ?? block.indent
    );
  });
}
