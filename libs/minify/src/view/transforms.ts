import type { Level, Options, Transform } from '../api';

/** Each transform and what it does, in the order in which the token report adds them. */
export const transforms: Readonly<Record<Transform, string>> = {
  'blank-lines': 'drop blank lines',
  'operator-spaces': 'drop spaces around operators and punctuation',
  'join-lines': 'join continuation lines, and a one-statement block to its header',
  comments: 'hide comments, but for directives',
  docstrings: 'hide docstrings and documentation comments',
  'merge-imports': 'merge neighbouring imports',
  'remove-imports': "hide the module's imports",
  dedent: 'indent by one space',
  'rename-variables': 'give variables short names',
  'rename-functions': 'give functions short names',
  'rename-classes': 'give classes short names',
  'omit-table': 'leave out the lookup table of short names',
};

export const transformNames = Object.keys(transforms) as Transform[];

const lossless = ['blank-lines', 'operator-spaces', 'join-lines'] as const;
const comments = [...lossless, 'comments'] as const;
const docs = [...comments, 'docstrings'] as const;
const paper = [...docs, 'remove-imports', 'rename-variables', 'rename-functions', 'rename-classes'] as const;

export const levels: Readonly<Record<Level, readonly Transform[]>> = {
  lossless,
  comments,
  docs,
  paper,
  max: [...paper, 'dedent', 'omit-table'],
};

export const defaultLevel: Level = 'docs';

export type Selection = ReadonlySet<Transform>;

/** Checks the names too, since they come from command lines and from JavaScript. */
export function selected({ level = defaultLevel, transforms: names }: Options): Selection {
  if (!Object.hasOwn(levels, level))
    throw new Error(`There is no level "${level}". Choose one of: ${Object.keys(levels).join(', ')}.`);
  const unknown = names?.find((name) => !Object.hasOwn(transforms, name));
  if (unknown !== undefined)
    throw new Error(`There is no transform "${unknown}". Choose from: ${transformNames.join(', ')}.`);
  return new Set(names ?? levels[level]);
}

/** Languages other than Python have the transforms up to `docs`. */
export function outsidePython(selection: Selection): Selection {
  return new Set(docs.filter((name) => selection.has(name)));
}
