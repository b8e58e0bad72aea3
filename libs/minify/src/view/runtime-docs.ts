import { at, isPython, nextCode, type Node, type Syntax, textOf, type Token } from '../syntax/tree';
import type { Hideable } from './hideables';

/** Decorators that are known not to read a docstring. Any other may, as those of tools, commands and routes do. */
const inertDecorator =
  /^(?:\w*(?:property|cache|memo)\w*|(?:static|class|abstract\w*)method|[gs]etter|deleter|overload|override|final|wraps|(?:async)?contextmanager|dataclass|total_ordering|runtime_checkable|unique|singledispatch\w*|fixture|parametrize|skip\w*|xfail|patch|asyncio)$/;

/** Base classes whose docstrings become a schema's description, a prompt or a help text. */
const describedBase =
  /(?:^Base(?:Model|Settings)|^RootModel|^Signature|Tool|Toolkit|Command|^Cmd|APIView|ViewSet|Schema)$/;

/** Names of functions and parameters that take a function for its docstring, as in `add_tool(f)` or `tools=[f]`. */
const docstringReader = /(?:^|_)(?:tools?|tool_plain|commands?|getdoc|from_function|from_defaults)$|Tool$|^Fire$/;

/** Rust's derive macros that turn documentation comments into help, schemas or messages. */
const documentedDerive =
  /^#\[.*\bderive\([^)]*\b(?:Parser|Args|Subcommand|ValueEnum|StructOpt|FromArgs|Bpaf|JsonSchema|ToSchema|IntoParams|EnumMessage)\b|^#\[\s*(?:\w+::)*(?:tool|pyfunction|pyclass|pymethods|command)\b/s;

/** Gives the test for documentation that the program reads when it runs. A view keeps that, since it is behaviour. */
export function runtimeDocumentation(syntax: Syntax): (hideable: Hideable) => boolean {
  if (isPython(syntax)) return pythonTest(syntax);
  return syntax.grammar.language.name === 'rust' ? rustTest(syntax) : () => false;
}

function pythonTest(syntax: Syntax): (hideable: Hideable) => boolean {
  const read = readDocstrings(syntax);
  const words = (first: Token, last: Token): string[] =>
    syntax.tokens.slice(first.index, last.index + 1).map((token) => textOf(syntax, token));
  const header = ({ first }: Node): string[] => {
    let colon = first;
    while (colon.type.name !== ':' || colon.parent !== first.parent) colon = nextCode(syntax, colon);
    return words(first, colon).filter((word) => /^(?!(?:async|def|class)$)\w/.test(word));
  };
  const isDecorated = (owner: Node): boolean => {
    for (let node = owner.first.nodeBefore; node?.type.name === 'decorator'; node = node.first.nodeBefore) {
      const name = words(node.first, node.last).join('').replace(/\(.*/s, '').split(/[@.]/).at(-1) ?? '';
      if (!inertDecorator.test(name)) return true;
    }
    return false;
  };
  return (docstring) => {
    if (docstring.kind !== 'docstring') return false;
    if (textOf(syntax, docstring).includes('@deprecated')) return true;
    if (!docstring.first.nodeBefore) return read.has('');
    const owner = docstring.first.ancestor;
    const [name = '', ...bases] = header(owner);
    if (read.has(name) || read.has(owner) || isDecorated(owner)) return true;
    if (owner.type.name === 'class_definition') return bases.some((base) => describedBase.test(base));
    // The methods that `cmd` shows as help, and the rules of a PLY grammar.
    return name.startsWith('do_') ? bases[0] === 'self' : /^[pt]_/.test(name) && /^[pt]$/.test(bases.at(-1) ?? '');
  };
}

/** The names whose docstring the file reads or hands on, '' for the module's, and the classes that read their own. */
function readDocstrings(syntax: Syntax): Set<string | Node> {
  const read = new Set<string | Node>();
  if (!/__doc__|[tT]ool|command|getdoc|from_(?:function|defaults)|Fire/.test(syntax.text)) return read;
  const { tokens } = syntax;
  for (const token of tokens) {
    const next = tokens[token.index + 1];
    if (token.names?.some((name) => textOf(syntax, name) === '__doc__')) read.add('');
    if (token.kind !== 'word' || !next) continue;
    const word = textOf(syntax, token);
    if (word === '__doc__') read.add(docstringOwner(syntax, token));
    else if (
      /^[(=]$/.test(next.type.name) &&
      docstringReader.test(word) &&
      token.parent.type.name !== 'function_definition'
    ) {
      let { last } = next.parent;
      // A decorator applied by hand, as in `mcp.tool()(f)`.
      const after = nextCode(syntax, last);
      if (after.nodeAfter.type.name === 'argument_list') last = after.nodeAfter.last;
      for (const each of tokens.slice(next.index, last.index + 1))
        if (each.kind === 'word' && tokens[each.index + 1]?.type.name !== '(') read.add(textOf(syntax, each));
    }
  }
  return read;
}

function docstringOwner(syntax: Syntax, attribute: Token): string | Node {
  if (syntax.tokens[attribute.index - 1]?.type.name !== '.') return '';
  const name = textOf(syntax, at(syntax.tokens, attribute.index - 2));
  let node: Node | undefined = attribute;
  if (/^(?:self|cls|__class__)$/.test(name)) while (node && node.type.name !== 'class_definition') node = node.parent;
  return node && node !== attribute ? node : name;
}

function rustTest(syntax: Syntax): (hideable: Hideable) => boolean {
  const items: { start: number; end: number }[] = [];
  for (const token of syntax.tokens) {
    if (token.nodeAfter.type.name !== 'attribute_item') continue;
    if (!documentedDerive.test(syntax.text.slice(token.start, token.nodeAfter.last.end))) continue;
    let [first, item] = [token, token];
    while (first.nodeBefore?.type.name === 'attribute_item') first = first.nodeBefore.first;
    while (item.nodeAfter.type.name === 'attribute_item') item = nextCode(syntax, item.nodeAfter.last);
    items.push({ start: first.nodeBefore?.last.end ?? 0, end: item.nodeAfter.last.end });
  }
  return ({ kind, start }) => kind === 'documentation' && items.some((item) => item.start <= start && start < item.end);
}
