import type { Language } from './language';

export const javascript: Language = {
  name: 'javascript',
  extensions: ['.js', '.mjs', '.cjs', '.jsx'],
  literals:
    /^(?:string|template_string|template_literal_type|regex|jsx_element|jsx_self_closing_element|hash_bang_line)$/,
  joinable:
    /^(?:arguments|formal_parameters|array|object|pair|named_imports|export_clause|type_arguments|type_parameters|variable_declarator|arrow_function|(?:array|object)_pattern|(?:tuple|union|intersection|conditional|parenthesized)_type|(?:parenthesized|binary|ternary|member|subscript|assignment)_expression)$/,
  reserved: /^(?:case|catch|const|else|finally|return)$/,
  directive:
    /^\/\/\/\s*<|^\/\/[#@]\s*source|^\/\*!|^\/[/*][\s*]*(?:eslint|tslint|jshint|jslint|oxlint|biome-ignore|prettier-ignore|deno-|dprint-|istanbul\s|[cv]8 ignore|node:coverage|webpack[A-Z]|\$Flow|NOSONAR|falls?\s?through)|^\/\*\s*(?:globals?|exported)\s|[#@]__[A-Z_]+__|@(?:ts-|jsx|flow\b|noflow\b|vite-ignore|(?:jest|vitest)-environment|type\s*\{|typedef\b|satisfies\b|import\b|preserve\b|internal\b)/,
  documentation: /^\/\*\*(?!\/)/,
  definitions: /^(?:(?:generator_)?function|(?:abstract_)?class|interface|enum)_declaration$|^method_definition$/,
  usual: { indent: '  ', beforeComment: ' ', blankLinesAtTop: 1 },
};

export const typescript: Language = { ...javascript, name: 'typescript', extensions: ['.ts', '.mts', '.cts'] };

export const tsx: Language = { ...javascript, name: 'tsx', extensions: ['.tsx'] };
