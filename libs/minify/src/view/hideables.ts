import { hasNewline } from '../syntax/text';
import { at, isPython, nextCode, type Node, type Span, type Syntax, textOf, type Token } from '../syntax/tree';
import { runtimeDocumentation } from './runtime-docs';
import type { Selection } from './transforms';

/** Text that a view can leave out, and that a patch must then preserve. */
export interface Hideable extends Span {
  kind: 'comment' | 'documentation' | 'directive' | 'docstring' | 'import';
  first: Token;
  last: Token;
}

/** Every comment, docstring and module-level import, in order of their starts. An import may hold comments. */
export function hideablesOf(syntax: Syntax): Hideable[] {
  const { tokens } = syntax;
  const python = isPython(syntax);
  const hideables: Hideable[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = at(tokens, index);
    if (token.kind === 'comment') {
      const run = commentRun(syntax, index);
      for (const comment of run) hideables.push(comment);
      index += run.length - 1;
    } else if (python && (token.kind === 'literal' || token.startsLine)) {
      const hideable = docstringAt(syntax, token) ?? importAt(token);
      if (hideable) hideables.push(hideable);
    }
  }
  return hideables;
}

function hideableOf(kind: Hideable['kind'], { first, last }: Pick<Node, 'first' | 'last'>): Hideable {
  return { kind, first, last, start: first.start, end: last.end };
}

/** The comments from `index` on that stand on consecutive lines. One that trails code is a run by itself. */
function commentRun(syntax: Syntax, index: number): Hideable[] {
  const { text, tokens } = syntax;
  const { directive, directiveRun, documentation, definitions } = syntax.grammar.language;
  const adjoins = (before: Token, token: Token): boolean => !/\n\s*\n/.test(text.slice(before.end, token.start));
  const trails = index > 0 && !hasNewline(text, at(tokens, index - 1).end, at(tokens, index).start);
  let end = index + 1;
  while (!trails && at(tokens, end).kind === 'comment' && adjoins(at(tokens, end - 1), at(tokens, end))) end++;
  const next = at(tokens, end);
  const above = !trails && adjoins(at(tokens, end - 1), next);
  let isCode = false;
  if (directiveRun && above) {
    directiveRun.before.lastIndex = next.start;
    isCode = directiveRun.before.test(text);
  }
  return tokens.slice(index, end).map((token) => {
    const comment = textOf(syntax, token).replace(/^\{\s*/, '');
    isCode ||= directiveRun?.opening.test(comment) ?? false;
    if (isCode || directive.test(comment)) return hideableOf('directive', token);
    const documents = documentation?.test(comment) ?? (above && definitions.test(next.nodeAfter.type.name));
    return hideableOf(documents ? 'documentation' : 'comment', token);
  });
}

/** The statement that starts at `token`, if it is a string and nothing else. */
function stringStatement(token: Token): Node | undefined {
  if (token.kind !== 'literal') return undefined;
  const string = token.parent.type.name === 'concatenated_string' ? token.parent : token;
  const statement = string.parent?.type.name === 'expression_statement' ? string.parent : string;
  const holder = statement.parent?.type.name;
  const alone = statement.first === token && statement.last === string.last;
  return alone && (holder === 'block' || holder === 'module') ? statement : undefined;
}

function docstringAt(syntax: Syntax, token: Token): Hideable | undefined {
  const statement = stringStatement(token);
  if (!statement) return undefined;
  const opensBody =
    token.nodeAfter.type.name === 'block' && /^(?:function|class)_definition$/.test(token.ancestor.type.name);
  if (token.nodeBefore && !opensBody) return undefined;
  const parts = syntax.tokens.slice(token.index, statement.last.index + 1);
  const plain = parts.every((part) => /^[rRuU]?['"]/.test(textOf(syntax, part)));
  return plain ? hideableOf('docstring', statement) : undefined;
}

/** An import inside a block is part of the program's logic, and one from `__future__` changes the language. */
function importAt(token: Token): Hideable | undefined {
  const isImport =
    token.ancestor.type.name === 'module' && /^import(?:_from)?_statement$/.test(token.nodeAfter.type.name);
  return isImport ? hideableOf('import', token.nodeAfter) : undefined;
}

export interface Hiding {
  hidden: Hideable[];
  /** Docstrings that are shown as `""`, because the code would break or change without them. */
  emptied: Hideable[];
}

export function hide(syntax: Syntax, selection: Selection): Hiding {
  const hiding: Hiding = { hidden: [], emptied: [] };
  const wanted = {
    comment: selection.has('comments'),
    documentation: selection.has('docstrings'),
    docstring: selection.has('docstrings'),
    import: selection.has('remove-imports'),
    directive: false,
  };
  if (!wanted.comment && !wanted.docstring && !wanted.import) return hiding;
  const hideables = hideablesOf(syntax);
  const byFirst = new Map(hideables.map((hideable) => [hideable.first, hideable]));
  const isBehaviour = wanted.docstring ? runtimeDocumentation(syntax) : undefined;
  for (const hideable of hideables) {
    if (!wanted[hideable.kind] || isBehaviour?.(hideable) || hideable.start < (hiding.hidden.at(-1)?.end ?? 0))
      continue;
    if (hideable.first.kind === 'comment') {
      hiding.hidden.push(hideable);
      continue;
    }
    const next = nextCode(syntax, hideable.last);
    const trailer = byFirst.get(at(syntax.tokens, hideable.last.index + 1));
    const trailed = trailer?.first.kind === 'comment' && !trailer.first.startsLine;
    // A string that came next would become the docstring.
    const removable =
      hideable.first.startsLine && next.startsLine && next.level === hideable.first.level && !stringStatement(next);
    // The comment on an import's line is about that import.
    if (removable && trailed && hideable.kind === 'import')
      hiding.hidden.push({ ...hideable, last: trailer.last, end: trailer.end });
    else if (removable && (!trailed || wanted[trailer.kind])) hiding.hidden.push(hideable);
    else if (hideable.kind === 'docstring') hiding.emptied.push(hideable);
  }
  return hiding;
}
