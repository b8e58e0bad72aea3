import type { Language } from './language';

export const java: Language = {
  name: 'java',
  extensions: ['.java'],
  literals: /^(?:string|character)_literal$/,
  joinable:
    /^(?:(?:annotation_)?argument_list|formal_parameters|(?:element_value_)?array_initializer|type_(?:arguments|parameters|list)|variable_declarator|method_invocation|field_access|throws|(?:parenthesized|binary|ternary|assignment|lambda|cast)_expression)$/,
  reserved: /^(?:case|catch|else|finally|return)$/,
  // The compiler reads `@deprecated`, and decodes an escaped line break before it sees the comment.
  directive:
    /@deprecated\b|\\u+000[ad]|^\/[/*]\s*(?:CHECKSTYLE|NOPMD|NOSONAR|NOI18N|noinspection|\$NON-NLS|\$FALL-THROUGH|@formatter:|spotless:|falls?\s?through)/i,
  documentation: /^\/\*\*(?!\/)|^\/\/\/(?!\/)/,
  workarounds: [
    // A record pattern with a qualified name, `import module`, `final` in a pattern, and an annotation before `...`.
    [/\.(?=(?:\w+\.)*[A-Z]\w*(?:<[^<>()]*>)?\()/g, '_'],
    [/module(?<=^import module)(?= \w)|final(?<=case final)/gm, ' '],
    [/@\w+(?= ?\.\.\.)/g, ' '],
  ],
  definitions: /^(?:method|constructor|class|interface|enum|record)_declaration$/,
  usual: { indent: '    ', beforeComment: ' ', blankLinesAtTop: 1, width: 100 },
};
