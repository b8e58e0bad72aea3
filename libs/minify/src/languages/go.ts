import type { Language } from './language';

export const go: Language = {
  name: 'go',
  extensions: ['.go'],
  literals: /^(?:raw_string|interpreted_string|rune)_literal$/,
  joinable:
    /^(?:(?:argument|parameter|type_parameter|expression)_list|literal_value|keyed_element|type_arguments|(?:parenthesized|binary|selector|index)_expression)$/,
  endsStatement: /[\p{L}\p{N}_"'`)\]}]$|^(?:\+\+|--)$/u,
  reserved: /^(?:case|else|func|return)$/,
  directive:
    /^\/\/(?:[a-z0-9]+:[a-z0-9]|line |export |extern |sys\s|sysnb\s|\s*nolint|\s*\+[a-z]|\s*#nosec| Code generated .* DO NOT EDIT| import ")|^\/\*line /,
  // An example's expected output, a deprecation notice, and cgo's preamble.
  directiveRun: { opening: /^\/[/*]\s*(?:(?:unordered )?output|deprecated):/i, before: /import\s*\(?\s*"C"|"C"\n/y },
  workarounds: [
    // `new` of an expression, and a method with type parameters.
    [/\bnew(?=\((?![*(]*(?:\[|<-|(?:map|chan|func|struct|interface)\b|[\w.]+\[)))/g, '_'],
    [/\[(?<=^func ?\([^()\n]*\) ?\w+\[)(?:[^[\]]|\[[^[\]]*\])+\](?=\()/gm, ' '],
  ],
  definitions: /^(?:function|method|type|const|var)_declaration$|^package_clause$/,
  usual: { indent: '\t', beforeComment: ' ', blankLinesAtTop: 1, width: Infinity },
};
