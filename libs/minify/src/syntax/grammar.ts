import { readFileSync } from 'node:fs';
import { Language as TreeSitterLanguage, Parser } from 'web-tree-sitter';
import type { Language } from '../languages/language';

/** `punctuation` includes operators. A `literal` is a string, or any other token whose text must not change. */
export type Kind = 'word' | 'keyword' | 'number' | 'literal' | 'punctuation' | 'comment' | 'end';

/** A tree-sitter node type with its properties, worked out once for each grammar. */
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
  operatorPairs: Set<string>;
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
  const file = require.resolve(`#grammars/tree-sitter-${language.name}.wasm`);
  const loaded = await TreeSitterLanguage.load(readFileSync(file));
  const types = Array.from(loaded.types, (name: string | undefined = '', id): NodeType => {
    const kind = loaded.nodeTypeIsNamed(id) ? namedKind(name, language) : /\w/.test(name) ? 'keyword' : 'punctuation';
    return { name, kind, joinable: language.joinable?.test(name) ?? false };
  });
  const operators = types.filter(({ kind }) => kind === 'punctuation').map(({ name }) => name);
  const operatorPairs = new Set([...operators, '//', '/*', '*/', '<!', '->', '<-', '..'].flatMap(pairsIn));
  return { language, parser: new Parser().setLanguage(loaded), types, operatorPairs };
}

function namedKind(name: string, language: Language): Kind | undefined {
  if (language.literals.test(name)) return 'literal';
  if (/^(?:line_|block_|html_)?comment$/.test(name)) return 'comment';
  return name === 'identifier' ? 'word' : undefined;
}

function pairsIn(operator: string): string[] {
  return Array.from({ length: operator.length - 1 }, (_, index) => operator.slice(index, index + 2));
}
