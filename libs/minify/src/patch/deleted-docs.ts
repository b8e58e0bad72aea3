import { at, nextCode, type Syntax } from '../syntax/tree';
import type { Hideable } from '../view/hideables';
import type { Alignment } from './align';

/** Whether the old token starts a declaration of which nothing is left, not even its name. */
export function isDeletedDeclaration(alignment: Alignment, from: number): boolean {
  const { old, targetLine } = alignment;
  let token = old.token(from);
  if (from === 0 || token.kind === 'comment') return false;
  while (/attribute|decorator/.test(token.nodeAfter.type.name)) token = nextCode(old.syntax, token.nodeAfter.last);
  if (!/(?<!import|use)_declaration|definition|_item|signature|variant|export_/.test(token.nodeAfter.type.name))
    return false;
  let name: string | undefined;
  for (let index = from; old.token(index).index <= token.nodeAfter.last.index; index++) {
    const { kind, start } = old.token(index);
    if (start < token.start || kind === 'punctuation') continue;
    if (at(targetLine, old.line(index)) >= 0) return false;
    if (kind === 'word') name ??= old.texts[index];
  }
  // It may have been written anew somewhere else.
  return name === undefined || !alignment.wrote(name);
}

/** Whether a comment documents the declaration below it. Rust's `//!` documents the module around it. */
export function isOuterDocumentation({ text }: Syntax, hideable: Hideable): boolean {
  return hideable.kind === 'documentation' && text[hideable.start + 2] !== '!';
}
