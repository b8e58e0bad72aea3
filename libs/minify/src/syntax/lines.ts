import { hasNewline, indentAt } from './text';
import { at, isPython, type Node, type Syntax, type ParseError, textOf, type Token } from './tree';

/**
 * Tells each token whether it starts a line or continues one.
 * tree-sitter forgives line breaks and indentation that Python and Go reject, so their rules are checked here.
 */
export function markLines(syntax: Syntax): ParseError | undefined {
  const { text, tokens } = syntax;
  const rule = isPython(syntax) ? pythonRule(syntax) : bracesRule(syntax);
  let previous: Token | undefined;
  for (const token of tokens) {
    if (token.kind === 'comment') continue;
    const problem = rule(token, previous);
    if (problem) return { offset: token.start, problem };
    for (let index = previous ? previous.index + 1 : 0; index < token.index; index++) {
      const comment = at(tokens, index);
      const onOwnLine = index === 0 || hasNewline(text, at(tokens, index - 1).end, comment.start);
      comment.startsLine = onOwnLine && token.startsLine;
      comment.breakable = token.breakable || token.startsLine;
      comment.level = token.level;
    }
    previous = token;
  }
  return undefined;
}

type Rule = (token: Token, previous: Token | undefined) => string | undefined;

function bracesRule(syntax: Syntax): Rule {
  const { endsStatement } = syntax.grammar.language;
  return (token, previous) => {
    const broken = !previous || token.kind === 'end' || hasNewline(syntax.text, previous.end, token.start);
    const joinable =
      token.ancestor.type.joinable &&
      !standsApart(token.nodeAfter) &&
      !(token.nodeBefore && standsApart(token.nodeBefore));
    token.breakable = joinable && !(previous && endsStatement?.test(textOf(syntax, previous).slice(-2)));
    token.startsLine = broken && (!joinable || !previous);
    return broken && previous && joinable && !token.breakable
      ? 'a comma or an operator must end the line before'
      : undefined;
  };
}

/** A JSX element's children keep their lines, so its tags do too. */
function standsApart({ type }: Node): boolean {
  return type.name === 'jsx_element' || type.name === 'unparsed';
}

const statement =
  /^(?:block|decorator|(?:elif|else|except|except_group|finally|case)_clause|(?:function|class)_definition)$/;

function pythonRule(syntax: Syntax): Rule {
  const { text } = syntax;
  const indents = [''];
  let brackets = 0;
  return (token, previous) => {
    token.breakable = brackets > 0;
    token.startsLine = brackets === 0 && (!previous || token.kind === 'end' || endsLine(text, previous, token));
    if (token.kind === 'punctuation' && token.end - token.start === 1) {
      if ('([{'.includes(text.charAt(token.start))) brackets++;
      else if (')]}'.includes(text.charAt(token.start))) brackets--;
    }
    const problem = token.startsLine ? pythonLineError(text, token, previous, indents) : undefined;
    token.inlineBody = !token.startsLine && token.nodeAfter.type.name === 'block';
    token.level = token.startsLine ? indents.length - 1 : (previous?.level ?? 0) + Number(token.inlineBody);
    return problem;
  };
}

function endsLine(text: string, previous: Token, token: Token): boolean {
  if (token.index > previous.index + 1) return true;
  for (let offset = previous.end; offset < token.start; offset++)
    if (text.charCodeAt(offset) === 10 && (offset === previous.end || text[offset - 1] !== '\\')) return true;
  return false;
}

/** Checks the indentation of the token's line, and updates `indents`, the stack of open blocks. */
function pythonLineError(
  text: string,
  token: Token,
  previous: Token | undefined,
  indents: string[],
): string | undefined {
  const ancestor = token.ancestor.type.name;
  if (ancestor !== 'module' && ancestor !== 'block' && !statement.test(token.nodeAfter.type.name))
    return 'the statement on the line before is not complete';
  const indent = indentAt(text, token.start);
  const enclosing = at(indents, indents.length - 1);
  const deeper = indent.length > enclosing.length;
  if (deeper !== (previous?.type.name === ':')) return deeper ? 'unexpected indent' : 'expected an indented block';
  if (deeper) {
    indents.push(indent);
    return indent.startsWith(enclosing) ? undefined : 'tabs and spaces are mixed in the indentation';
  }
  const level = indents.lastIndexOf(indent);
  if (level < 0) return 'the indentation matches no enclosing block';
  indents.length = level + 1;
  return undefined;
}
