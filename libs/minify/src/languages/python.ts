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
  definitions: /^(?:function|class|decorated)_definition$/,
  usual: { indent: '    ', beforeComment: '  ', blankLinesAtTop: 2 },
};
