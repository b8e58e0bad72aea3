import { hasNewline, indentAt } from '../syntax/text';
import {
  at,
  isJsxChild,
  isPython,
  keepsLineBreaks,
  type Node,
  type Span,
  type Syntax,
  type Token,
} from '../syntax/tree';
import { type Hideable, hide, type Hiding } from './hideables';
import { mergeableImports } from './merge-imports';
import { needsSpace } from './spacing';
import { outsidePython, type Selection } from './transforms';

export type Aliases = ReadonlyMap<string, string>;

/** A minified text, with the token behind each part of it. */
export interface View extends Hiding {
  syntax: Syntax;
  selection: Selection;
  aliases: Aliases;
  text: string;
  /** The tokens that are shown, ending in the `end` token, and where each starts and ends in `text`. */
  shown: Token[];
  starts: number[];
  ends: number[];
}

export const emptyDocstring = '""';

/** Past this width a joined line is broken where the original is, so that a table does not become one line. */
const widestLine = 1000;

export function render(syntax: Syntax, wanted: Selection, aliases: Aliases = new Map()): View {
  const python = isPython(syntax);
  const selection = python ? wanted : outsidePython(wanted);
  const hiding = hide(syntax, selection);
  const visible = without(syntax.tokens, hiding);
  const emptied = new Map(hiding.emptied.map((hideable) => [hideable.first, hideable]));
  const merges = selection.has('merge-imports') ? mergeableImports(syntax, visible) : undefined;
  const separator = separators(syntax, selection, hiding.hidden);
  const renames = python && aliases.size > 0;
  const view: View = {
    ...hiding,
    syntax,
    selection,
    aliases: python ? aliases : new Map(),
    text: '',
    shown: [],
    starts: [],
    ends: [],
  };
  let text = '';
  let lineStart = 0;
  let before: Token | undefined;
  for (const token of visible) {
    if (before && token.index <= before.index) continue;
    const keyword = merges?.get(token);
    const docstring = token.kind === 'literal' ? emptied.get(token) : undefined;
    const gap = keyword ? '' : separator(before, token, text.length - lineStart > widestLine);
    if (gap.length > 0 && gap.includes('\n')) lineStart = text.length;
    text += gap;
    view.shown.push(token);
    view.starts.push(text.length);
    if (keyword) text += ',';
    else if (docstring) text += emptyDocstring;
    else text += renames ? renamedText(syntax, token, aliases) : syntax.text.slice(token.start, token.end);
    view.ends.push(text.length);
    before = keyword ?? docstring?.last ?? token;
  }
  view.text = text;
  return view;
}

function without(tokens: Token[], { hidden }: Hiding): Token[] {
  const visible: Token[] = [];
  let index = 0;
  for (const { first, last } of hidden) {
    while (index < first.index) visible.push(at(tokens, index++));
    index = last.index + 1;
  }
  while (index < tokens.length) visible.push(at(tokens, index++));
  return visible;
}

/** Whether a simple statement starts here and ends its block, so that it can stand on its header's line. */
function isWholeBody(token: Token): boolean {
  if (!token.startsLine || keepsLineBreaks(token)) return false;
  let statement: Node = token;
  while (statement.parent && statement.parent.type.name !== 'block') statement = statement.parent;
  const compound = /^(?:if|for|while|try|with|match)_statement$|_definition$|_clause$/.test(statement.type.name);
  // After a return type, tree-sitter can take `:name` for more of that type.
  const afterType =
    token.kind !== 'keyword' &&
    token.kind !== 'literal' &&
    token.type.name !== 'ellipsis' &&
    token.nodeBefore?.first.nodeBefore?.type.name === 'type';
  return !compound && !afterType && statement.last === statement.parent?.last;
}

/** The names in a token: itself if it is one, or those in the braces of an f-string. Never the text of a string. */
export function namesOf(token: Token): readonly Span[] {
  return token.kind === 'word' ? [token] : (token.names ?? []);
}

export function renamedText({ text }: Syntax, token: Token, names: Aliases): string {
  let result = '';
  let from = token.start;
  for (const { start, end } of namesOf(token)) {
    const name = text.slice(start, end);
    result += text.slice(from, start) + (names.get(name) ?? name);
    from = end;
  }
  return result + text.slice(from, token.end);
}

/** Gives the function that decides what stands between two shown tokens. It must be called in order. */
function separators(syntax: Syntax, selection: Selection, hidden: readonly Hideable[]) {
  const { text } = syntax;
  const python = isPython(syntax);
  const tight = selection.has('operator-spaces');
  const joins = selection.has('join-lines');
  // The lines of an unparsed statement cannot be moved, so those around it may not be either.
  const dedents = selection.has('dedent') && syntax.unparsed.length === 0;
  const keepsBlanks = !selection.has('blank-lines');
  // In Go, a blank line tells a build constraint from documentation, and a comment from cgo's preamble.
  const blankAfterComment = syntax.grammar.language.name === 'go';
  let nextHidden = 0;
  let statementIndent = '';

  function blankLines(start: number, end: number): string {
    let rest = '';
    for (let hideable = hidden[nextHidden]; hideable && hideable.start < end; hideable = hidden[++nextHidden]) {
      if (hideable.start < start) continue;
      rest += `${text.slice(start, hideable.start)}#`;
      start = hideable.end;
    }
    return '\n'.repeat((rest + text.slice(start, end)).match(/\n[^\S\n]*(?=\n)/g)?.length ?? 0);
  }

  function indentOf(token: Token): string {
    const indent = indentAt(text, token.start);
    if (!dedents) return indent;
    if (token.startsLine) statementIndent = ' '.repeat(token.level);
    return token.startsLine ? statementIndent : `${statementIndent} `;
  }

  return (before: Token | undefined, token: Token, tooWide: boolean): string => {
    if (!before) return indentOf(token);
    if (before.end === token.start) return '';
    const broken = hasNewline(text, before.end, token.start);
    if (broken && !(joins && python && before.type.name === ':' && isWholeBody(token))) {
      const commented = keepsLineBreaks(before) || keepsLineBreaks(token);
      if (token.startsLine || commented || !joins || (tooWide && token.breakable) || (!python && !token.breakable)) {
        const keeps = keepsBlanks || (blankAfterComment && before.kind === 'comment');
        const blanks = keeps && token.kind !== 'end' ? blankLines(before.end, token.start) : '';
        const continued = python && !token.startsLine && !token.breakable;
        return `${continued ? ' \\\n' : `\n${blanks}`}${indentOf(token)}`;
      }
    }
    if (isJsxChild(token)) return '';
    if (tight) return needsSpace(syntax, before, token) ? ' ' : '';
    if (!broken && token.index === before.index + 1) return text.slice(before.end, token.start);
    const hugs = /^[([{]$/.test(before.type.name) || /^[)\]}.]$/.test(token.type.name);
    return hugs && !needsSpace(syntax, before, token) ? '' : ' ';
  };
}
