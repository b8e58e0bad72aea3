import type { Language } from './language';

export const python: Language = {
  name: 'python',
  extensions: ['.py', '.pyi', '.pyw'],
  literals: /^string$/,
  reserved:
    /^(?:and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$/,
  directive:
    /^#!|coding[:=][ \t]*[-\w.]+|#\s*(?:(?:type|pylint|pyright|mypy|ty|ruff|flake8|isort|fmt|yapf|autopep8|pytype|pyrefly|pragma|cython|distutils|codespell|doctest)\s*:|noqa\b|nosec\b|nosemgrep\b|nosonar\b|noinspection\b|pyre-|pragma\b)/i,
  encoding: /^(?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)/,
  // Inline script metadata, which installers read.
  directiveRun: { opening: /^# \/\/\/ \w/, before: /(?!)/y },
  documentation: /(?!)/,
  workarounds: [
    // Type parameters with defaults.
    [/\[(?<=\b(?:def|class|type) +\w+\[)(?=(?:[^[\]=]|\[[^[\]]*\])*=)(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])+\]/g, ' '],
    // In `-> T: a[b] = c`, the grammar takes the name for more of the type. It does not do so with a number.
    [/\b(?!(?:return|yield|await|del|not|assert|raise)\b)\w+(?=\[)(?<=->[\w.,|[\] ]{1,200}: ?\w+)/g, '1'],
    // A format specification that starts with `=`.
    [/=(?<=\{[\w.]+:=)(?=[\w.,<>^+]*\})/g, '_'],
  ],
  definitions: /^(?:function|class|decorated)_definition$/,
  usual: { indent: '    ', beforeComment: '  ', blankLinesAtTop: 2, width: 88 },
};
