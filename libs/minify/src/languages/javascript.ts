import type { Language } from './language';

/** `&` in JSX that starts no entity. `|` is allowed there, and wherever else `&` is. */
const ampersand = [/&/g, '|'] as const;

const typeWorkarounds = [
  // The type arguments of a tagged template, nested up to four deep.
  [/<(?<=[\w)]<)(?:=>?(?!>)|[^<>`=]|<(?:=>?(?!>)|[^<>`=]|<(?:=>?(?!>)|[^<>`=]|<[^<>`]*>)*>)*>)+>(?=`)/g, ' '],
  // `export type *`, and the variance of a type parameter.
  [
    /type(?<=\bexport type)(?= ?\*)|(?:in out|in|out)(?<=[<,]\s*(?:in out|in|out))(?= [A-Z_]\w*\s*(?:[,>=]|extends))/g,
    ' ',
  ],
  // `global { }` inside a module's declaration.
  [/global(?<=^[ \t]+global)(?= ?\{)/gm, ' '],
  // `import('module')` as a type.
  [/\bimport\((?:'[^'\n]*'|"[^"\n]*")\)/g, '_'],
] as const;

export const javascript: Language = {
  name: 'javascript',
  extensions: ['.js', '.mjs', '.cjs', '.jsx'],
  literals: /^(?:string|template_string|template_literal_type|regex|hash_bang_line)$/,
  joinable:
    /^(?:arguments|formal_parameters|array|object|pair|named_imports|export_clause|type_arguments|type_parameters|variable_declarator|arrow_function|jsx_(?:expression|(?:opening|closing|self_closing)_element)|(?:array|object)_pattern|(?:tuple|union|intersection|conditional|parenthesized)_type|(?:parenthesized|binary|ternary|member|subscript|assignment)_expression)$/,
  reserved: /^(?:case|catch|const|else|finally|return)$/,
  directive:
    /^\/\/\/\s*<|^\/\/[#@]\s*source|^\/\*!|^\/[/*][\s*]*(?:eslint|tslint|jshint|jslint|oxlint|biome-ignore|prettier-ignore|deno-|dprint-|istanbul\s|[cv]8 ignore|node:coverage|webpack[A-Z]|\$Flow|NOSONAR|falls?\s?through)|^\/\*\s*(?:globals?|exported)\s|[#@]__[A-Z_]+__|@(?:ts-|jsx|flow\b|noflow\b|vite-ignore|(?:jest|vitest)-environment|type\s*\{|typedef\b|satisfies\b|import\b|preserve\b|internal\b|deprecated\b|openapi\b|swagger\b)/,
  documentation: /^\/\*\*(?!\/)/,
  workarounds: [ampersand],
  definitions: /^(?:(?:generator_)?function|(?:abstract_)?class|interface|enum)_declaration$|^method_definition$/,
  usual: { indent: '  ', beforeComment: ' ', blankLinesAtTop: 1, width: 80 },
};

export const typescript: Language = {
  ...javascript,
  name: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  workarounds: typeWorkarounds,
};

export const tsx: Language = {
  ...javascript,
  name: 'tsx',
  extensions: ['.tsx'],
  workarounds: [ampersand, ...typeWorkarounds],
};
