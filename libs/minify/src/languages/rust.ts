import type { Language } from './language';

export const rust: Language = {
  name: 'rust',
  extensions: ['.rs'],
  literals: /^(?:(?:raw_string|string|char)_literal|shebang)$/,
  joinable:
    /^(?:arguments|parameters|use_list|field_initializer_list|type_(?:arguments|parameters)|where_clause|trait_bounds|let_declaration|(?:tuple|tuple_struct|struct|or)_pattern|(?:array|tuple|parenthesized|binary|field|await|assignment)_expression)$/,
  reserved: /^(?:else|fn|let|return)$/,
  // Clippy demands the `SAFETY` comments; `//@` and `//~` drive compiler tests.
  directive: /^\/[/*]\s*SAFETY:|^\/\/[@~]|@generated\b/i,
  documentation: /^\/\/(?:\/(?!\/)|!)|^\/\*(?:\*(?![*/])|!)/,
  needsSubject: /^\/\/\/(?!\/)|^\/\*\*(?![*/])/,
  workarounds: [
    // `~` in a macro or a bound, and the qualifiers of an extern block and its items.
    [/~/g, ' '],
    [/\bsafe(?= (?:fn|static)\b)|\bunsafe(?= static\b| extern(?: "[\w-]+")? ?\{)/g, ' '],
  ],
  definitions: /^(?:function|struct|enum|impl|trait)_item$|^macro_definition$/,
  usual: { indent: '    ', beforeComment: ' ', blankLinesAtTop: 1, width: 100 },
};
