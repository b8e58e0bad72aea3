import { readFileSync } from 'node:fs';
import { Language as TreeSitterLanguage, Parser } from 'web-tree-sitter';
import type { Language } from '../languages/language';

/** `mark` is punctuation or an operator. A `literal` is a string, or anything else whose inside is data. */
export type Kind = 'word' | 'keyword' | 'number' | 'literal' | 'mark' | 'comment' | 'end';

/** What a node type is to us, worked out once so that walking a tree compares no strings. */
export interface NodeType {
  name: string;
  /** Set if such a node is always one token. */
  kind?: Kind;
  joinable: boolean;
}

export interface Grammar {
  language: Language;
  parser: Parser;
  /** By tree-sitter's type id. */
  types: NodeType[];
  /** Pairs of characters that may lex as one operator if the space between them goes. */
  fusing: Set<string>;
}

const grammars = new Map<Language, Promise<Grammar>>();
let runtime: Promise<void> | undefined;

export function grammarOf(language: Language): Promise<Grammar> {
  const grammar = grammars.get(language) ?? load(language);
  grammars.set(language, grammar);
  return grammar;
}

async function load(language: Language): Promise<Grammar> {
  await (runtime ??= Parser.init());
  const file = require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language.name}.wasm`);
  const loaded = await TreeSitterLanguage.load(readFileSync(file));
  const types = Array.from(loaded.types, (name: string | undefined = '', id): NodeType => {
    const kind = loaded.nodeTypeIsNamed(id) ? namedKind(name, language) : /\w/.test(name) ? 'keyword' : 'mark';
    return { name, kind, joinable: language.joinable?.test(name) ?? false };
  });
  const operators = types.filter(({ kind }) => kind === 'mark').map(({ name }) => name);
  const fusing = new Set([...operators, '//', '/*', '*/', '<!', '->', '<-', '..'].flatMap(pairsIn));
  return { language, parser: new Parser().setLanguage(loaded), types, fusing };
}

function namedKind(name: string, language: Language): Kind | undefined {
  if (language.literals.test(name)) return 'literal';
  if (/^(?:line_|block_|html_)?comment$/.test(name)) return 'comment';
  return name === 'identifier' ? 'word' : undefined;
}

function pairsIn(operator: string): string[] {
  return Array.from({ length: operator.length - 1 }, (_, index) => operator.slice(index, index + 2));
}
