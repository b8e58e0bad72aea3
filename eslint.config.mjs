import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const tests = ['**/*.test.ts', 'test/**/*.ts'];
const pureLibraries = [
  'skills',
  'tools',
  'loops',
  'pricing',
  'simulation',
  'levers',
  'experiments',
  'ledger',
  'budgets',
  'policy',
  'format',
  'learning',
];
const impure = 'Rules are pure, so that a rebuild equals live state: pass this in as an event or an argument.';

/** From the bottom up, as in docs/architecture.md. A library imports only from the layers below its own. */
const layers = [
  ['contracts'],
  ['format', 'learning', 'minify'],
  ['network', 'pricing', 'budgets'],
  ['traces'],
  ['platform', 'simulation', 'skills', 'tools', 'loops'],
  ['levers'],
  ['adapter', 'experiments'],
  ['ledger'],
  ['policy'],
  ['replay', 'runtime'],
  ['models'],
  ['solve'],
];

function forbidImports(files, regex, message) {
  const rule = ['error', { patterns: [{ regex, message }] }];
  return { files, ignores: tests, rules: { '@typescript-eslint/no-restricted-imports': rule } };
}

function keepLayer(library) {
  const own = layers.findIndex((layer) => layer.includes(library));
  const below = layers.slice(0, Math.max(own, 0)).flat();
  return forbidImports(
    [`libs/${library}/**/*.ts`],
    `^@economizer/(?!(${below.join('|')})/)|^\\.\\./(.*/)?(src|test|bench|scripts)/`,
    'A library imports only libraries of lower layers, by their @economizer names: see `layers` in eslint.config.mjs.',
  );
}

export default defineConfig(
  { ignores: ['dist', 'coverage', '.servers', '.cache', '**/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: tests,
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  readdirSync(`${import.meta.dirname}/libs`).map(keepLayer),
  forbidImports(
    ['{apps,scripts}/**/*.{ts,tsx}'],
    '^(\\.\\./)+(test|bench)/',
    'Only tests and benchmarks import these.',
  ),
  forbidImports(
    ['apps/!(cli)/**/*.{ts,tsx}'],
    '^@economizer/adapter/|^(\\.\\./)+(test|bench)/',
    'Only the command line imports the adapter, and only tests and benchmarks import those two folders.',
  ),
  { files: ['apps/dashboard/src/**'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: tests,
    extends: [ts.configs.recommended],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    files: pureLibraries.map((name) => `libs/${name}/src/**/*.ts`),
    // A lever's `live` folder or file runs in the adapter, and a file named for an agent inside that agent.
    ignores: [...tests, 'libs/levers/src/*/{live,claude-code,codex,opencode,pi}{.ts,/**}'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: `^(?!\\.|zod$|re2js$|@pydantic/genai-prices$|@economizer/(contracts|traces/digest|${pureLibraries.join('|')})/)`,
              message: impure,
            },
          ],
        },
      ],
      'no-restricted-globals': [
        'error',
        ...['process', 'fetch', 'crypto', 'performance', 'setTimeout', 'setInterval', 'console', 'require'].map(
          (name) => ({ name, message: impure }),
        ),
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: impure },
        { object: 'Math', property: 'random', message: impure },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: impure },
        { selector: 'ImportExpression[source.value!=/live$/]', message: impure },
      ],
    },
  },
);
