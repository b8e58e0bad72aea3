import { at, isPython, nextCode, type Syntax, type ParseError, textOf, type Token } from './tree';

/** Errors that an edit can easily make and that tree-sitter's grammars accept. Checked only when patching, since it is slow. */
export function extraSyntaxErrors(syntax: Syntax): ParseError[] {
  const python = isPython(syntax);
  return syntax.tokens.flatMap((token) => {
    const problem = misplacedKeyword(syntax, token) ?? (python ? pythonProblem : strayDocumentation)(syntax, token);
    return problem ? { offset: token.start, problem } : [];
  });
}

function misplacedKeyword(syntax: Syntax, token: Token): string | undefined {
  if (!/^(?:type_)?identifier$/.test(token.type.name) || token.parent.type.name.includes('token_')) return undefined;
  const word = textOf(syntax, token);
  return syntax.grammar.language.reserved.test(word) ? `"${word}" is out of place` : undefined;
}

function strayDocumentation(syntax: Syntax, token: Token): string | undefined {
  if (token.kind !== 'comment' || !syntax.grammar.language.needsSubject?.test(textOf(syntax, token))) return undefined;
  const next = nextCode(syntax, token);
  return next.kind === 'end' || next.type.name === '}' ? 'a documentation comment documents nothing' : undefined;
}

function pythonProblem(syntax: Syntax, token: Token): string | undefined {
  const { tokens } = syntax;
  const parent = token.parent.type.name;
  if (token.kind === 'keyword' && parent === 'print_statement' && at(tokens, token.index + 1).type.name !== '>>')
    return 'print needs parentheses';
  if (token.type.name === '__future__' && !followsOnlyFuture(syntax, token.parent.first))
    return 'imports from __future__ must come first';
  if (token.nodeAfter.type.name === 'block' && token.ancestor.type.name === 'try_statement') {
    const next = nextCode(syntax, token.nodeAfter.last);
    if (next.ancestor !== token.ancestor || next.type.name === 'else') return '"try" needs "except" or "finally"';
  }
  if (token.nodeBefore?.type.name !== ',' || token.kind === 'comment') return undefined;
  const [before, element] = [token.nodeBefore.first.nodeBefore?.type.name ?? '', token.nodeAfter.type.name];
  if (token.ancestor.type.name === 'argument_list' && /^(?:keyword_argument|dictionary_splat)$/.test(before))
    return /^(?:keyword_argument|\w+_splat|\))$/.test(element)
      ? undefined
      : 'a positional argument follows a keyword argument';
  if (token.ancestor.type.name === 'parameters' && before.endsWith('default_parameter')) {
    const required = /^(?:identifier|typed_parameter)$/.test(element) && token.kind === 'word';
    const earlier = tokens.slice(token.ancestor.first.index, token.index);
    const keywordOnly = earlier.some((each) => each.type.name === '*' && each.ancestor === token.ancestor);
    if (required && !keywordOnly) return 'a parameter without a default follows one with a default';
  }
  return undefined;
}

function followsOnlyFuture({ tokens }: Syntax, first: Token): boolean {
  const isPreamble = ({ kind, nodeAfter }: Token): boolean =>
    kind === 'comment' || kind === 'literal' || nodeAfter.type.name === 'future_import_statement';
  return tokens.slice(0, first.index).every((token) => !token.startsLine || isPreamble(token));
}
