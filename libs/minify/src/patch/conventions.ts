import type { Language } from '../languages/language';
import { type Node, Token } from '../syntax/tree';

/** The operator or keyword that a node is, if it is one. */
export function symbolOf(node: Node | undefined): string {
  if (node?.type.name === 'optional_chain') return '?.';
  return node instanceof Token && (node.kind === 'punctuation' || node.kind === 'keyword') ? node.type.name : '';
}

const spacedOperators =
  /binary|boolean|comparison|assignment|conditional|ternary|union_|intersection_|or_pattern|send_|bounds|enhanced_for|catch_type|wildcard/;

/** Whether the language's usual formatter puts a space between two tokens on a line. */
export function isSpacedByConvention(before: Token, token: Token, language: Language): boolean {
  const ancestor = token.ancestor.type.name;
  const [left, right] = [symbolOf(token.nodeBefore), symbolOf(token.nodeAfter)];
  if (ancestor.startsWith('jsx_')) return ancestor.endsWith('element') && isSpacedInTag(left, right, token);
  if (/^[,;)\]]$/.test(right) || /^(?:[([]|\??\.)$/.test(left) || /spread|rest_/.test(ancestor)) return false;
  if (right === ':' && !/ternary|conditional|enhanced_for/.test(ancestor)) return false;
  if (/^[,;]$/.test(left) || before.type.name === ';') return true;
  if (left === '*' && /generator|yield/.test(ancestor)) return true;
  if (left + right === 'yield*' || left === '::' || right === '::' || (left === '<' && ancestor.startsWith('type_')))
    return false;
  if (ancestor.includes('token_'))
    return (
      [left, right].some((mark) => /^(?:=|[=!]=|[=-]>|&&|\|\|)$/.test(mark)) ||
      (left === ':' && ancestor === 'token_tree')
    );
  if (/slice|keyword_argument|^default_parameter|splat|relative_import/.test(ancestor)) return false;
  if (language.name === 'go' && ancestor === 'binary_expression') return isSpacedInGo(token.ancestor, left || right);
  if (spacedOperators.test(ancestor))
    return left + right !== '**' || language.name !== 'python' || !hasSimpleOperands(token.ancestor);
  if (/^(?:=|:=|=>|->)$/.test(left || right) || left === ':' || (left === ')' && !right)) return true;
  if (left === '{' || right === '}')
    return left + right !== '{}' && !/dictionary|set|literal_value|use_list|initializer$/.test(ancestor);
  if (left === 'func') return ancestor === 'method_declaration';
  if (left === 'struct' || left === 'interface') return token.nodeAfter.last.index > token.index + 1 || right === '{';
  if (/^\w/.test(left))
    return !/^(?:fn|pub|map|super|this|impl)$/.test(left) && right !== '.' && left + right !== 'function*';
  if (token.type.name === '{') return !/literal_value|use_list/.test(token.nodeAfter.type.name) && !left.endsWith(':');
  if (left || /^(?:parameter_declaration|field_declaration|var_spec|const_spec|type_spec)$/.test(ancestor))
    return !left && !right && token.nodeAfter.type.name !== 'type_parameter_list';
  // What is left: a word after a bracket, as in `List<T> name`, Rust's `mut`, and in Go a result after the parameters.
  const endsPrefix = before.parent.type.name === 'parameter_list' || before.type.name === 'mutable_specifier';
  return token.kind === 'keyword' || (!right && (token.kind === 'word' || endsPrefix));
}

/** `<Tag a={1} {...b} />` */
function isSpacedInTag(left: string, right: string, token: Token): boolean {
  return right === '/>' || (!left && /^jsx_(?:attribute|expression)$/.test(token.nodeAfter.type.name));
}

/** Python's formatters write `a**2`, but `f(a) ** 2`. */
function hasSimpleOperands({ first, last }: Node): boolean {
  return last.index - first.index === 2;
}

/** gofmt closes up arithmetic inside an index, among several arguments, and below an operator that binds less. */
function isSpacedInGo(expression: Node, operator: string): boolean {
  if (/^(?:&&|\|\||[=!<>]=|[<>])$/.test(operator)) return true;
  const outer = expression.parent;
  if (!outer || /^(?:index|slice)_expression$/.test(outer.type.name)) return false;
  if (outer.type.name === 'argument_list')
    return outer.first.index + 1 === expression.first.index && outer.last.index - 1 === expression.last.index;
  if (outer.type.name !== 'binary_expression') return true;
  return /^[-+|^]$/.test(operator) && isSpacedInGo(outer, operator);
}
