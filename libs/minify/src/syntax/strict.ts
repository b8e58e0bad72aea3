import { at, isPython, nextCode, type Syntax, type SyntaxFault, textOf, type Token } from './tree';

/** Errors that an edit can easily make and that tree-sitter's grammars accept. Too slow to seek in every file read. */
export function overlookedFaults(syntax: Syntax): SyntaxFault[] {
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
  if (token.opens.type.name === 'block' && token.joint.type.name === 'try_statement') {
    const next = nextCode(syntax, token.opens.last);
    if (next.joint !== token.joint || next.type.name === 'else') return '"try" needs "except" or "finally"';
  }
  if (token.closes?.type.name !== ',' || token.kind === 'comment') return undefined;
  const [before, element] = [token.closes.first.closes?.type.name ?? '', token.opens.type.name];
  if (token.joint.type.name === 'argument_list' && /^(?:keyword_argument|dictionary_splat)$/.test(before))
    return /^(?:keyword_argument|\w+_splat|\))$/.test(element)
      ? undefined
      : 'a positional argument follows a keyword argument';
  if (token.joint.type.name === 'parameters' && before.endsWith('default_parameter')) {
    const required = /^(?:identifier|typed_parameter)$/.test(element) && token.kind === 'word';
    const earlier = tokens.slice(token.joint.first.index, token.index);
    const keywordOnly = earlier.some((each) => each.type.name === '*' && each.joint === token.joint);
    if (required && !keywordOnly) return 'a parameter without a default follows one with a default';
  }
  return undefined;
}

function followsOnlyFuture({ tokens }: Syntax, first: Token): boolean {
  const isPreamble = ({ kind, opens }: Token): boolean =>
    kind === 'comment' || kind === 'literal' || opens.type.name === 'future_import_statement';
  return tokens.slice(0, first.index).every((token) => !token.startsLine || isPreamble(token));
}
