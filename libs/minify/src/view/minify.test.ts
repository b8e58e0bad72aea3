import { execFileSync } from 'node:child_process';
import { describeWith } from '../../../../test/harness/needs';
import { programPath } from '../../../../scripts/packages/programs';
import { contentsOf } from '../../../../test/minify/oracle';
import { sample, samples } from '../../../../test/minify/samples';
import type { Level, Options, Transform } from '../api';
import { minify, minifyAll } from './minify';
import { tokenReport } from './report';
import { tokenCounter } from './tokenizer';
import { levels } from './transforms';

const shown = async (text: string, options: Options, path = 'a.py') => (await minify({ path, text }, options)).text;
const plainLevels: Level[] = ['lossless', 'comments', 'docs'];

describe('each transform, alone', () => {
  it.each<[Transform, string, string]>([
    ['blank-lines', '\na = 1\n\n\nb = """x\n\ny"""\n\n', 'a = 1\nb = """x\n\ny"""\n'],
    ['operator-spaces', 'a = f(b , c) + - 1\n\nif not a in b : pass\n', 'a=f(b,c)+-1\n\nif not a in b:pass\n'],
    ['join-lines', 'a = f(\n    b,\n    c\n) + \\\n    1\nif a:\n    b()\n', 'a = f(b, c) + 1\nif a: b()\n'],
    ['comments', '# one\na = "# two"  # three\n\nb = [\n  1,  # four\n]\n', 'a = "# two"\n\nb = [\n  1,\n]\n'],
    [
      'docstrings',
      '"""M."""\ndef f():\n    """F."""\n    g()\nclass C:\n    "C."\n',
      'def f():\n    g()\nclass C:\n    ""\n',
    ],
    [
      'merge-imports',
      'import a\nimport b\nfrom c import d\nfrom c import e as f\nfrom g import h\n',
      'import a, b\nfrom c import d, e as f\nfrom g import h\n',
    ],
    [
      'remove-imports',
      'from __future__ import annotations\nimport a\ndef f():\n    import b\n',
      'from __future__ import annotations\ndef f():\n    import b\n',
    ],
    ['dedent', 'if a:\n    if b:\n        c("""\n    d""")\n', 'if a:\n if b:\n  c("""\n    d""")\n'],
  ])('%s', async (transform, text, expected) => {
    expect(await shown(text, { transforms: [transform] })).toBe(expected);
  });
});

describe('short names', () => {
  const name = 'accumulated_shipping_weight';
  const uses = (word: string) => `print(${word}, "${word}", f"{${word}} ${word}")\n`.repeat(6);
  const text = `class ShippingWeightLedger:\n    def recompute_shipping_totals(self, ${name}, rarely_used): pass\n${[name, 'ShippingWeightLedger', 'recompute_shipping_totals'].map(uses).join('')}`;

  it.each<[Transform, string]>([
    ['rename-variables', name],
    ['rename-functions', 'recompute_shipping_totals'],
    ['rename-classes', 'ShippingWeightLedger'],
  ])(
    '%s renames only its own kind, where that pays for its entry, and never in the text of a string',
    async (transform, renamed) => {
      const result = await minify({ path: 'a.py', text }, { transforms: [transform] });
      const alias = result.aliases.get(renamed);
      expect([...result.aliases.keys()]).toEqual([renamed]);
      expect(result.table).toBe(`# Short names: ${alias}=${renamed}\n`);
      expect(result.text).toContain(`print(${alias}, "${renamed}", f"{${alias}} ${renamed}")`);
    },
  );

  it('renames more where no table has to be paid for', async () => {
    const { aliases, table } = await minify({ path: 'a.py', text }, { transforms: ['rename-variables', 'omit-table'] });
    expect([[...aliases.keys()], table]).toEqual([[name, 'rarely_used'], '']);
  });

  it('shares them across the files of a prompt, and takes none that any file uses', async () => {
    const files = [
      { path: 'a.py', text: `${name} = 1\n` },
      { path: 'b.py', text: uses(name) },
    ];
    const {
      aliases,
      files: [first, second],
    } = await minifyAll(files, { level: 'paper' });
    const alias = aliases.get(name)!;
    expect([first.text, second.text.slice(0, 8)]).toEqual([`${alias}=1\n`, `print(${alias}`]);
    expect(
      (await minifyAll([...files, { path: 'c.py', text: `${alias} = 2\n` }], { level: 'paper' })).aliases.size,
    ).toBe(0);
  });
});

describe.each(samples)('$path', (file) => {
  it.each(plainLevels)('keeps its syntax tree at %s', async (level) => {
    const { text, note } = await minify(file, { level });
    expect([note, text.length < file.text.length]).toEqual([undefined, true]);
    expect((await contentsOf({ ...file, text })).code).toBe((await contentsOf(file)).code);
  });

  it('keeps every comment at lossless', async () => {
    expect(
      (await contentsOf({ ...file, text: await shown(file.text, { level: 'lossless' }, file.path) })).prose,
    ).toEqual((await contentsOf(file)).prose);
  });

  it.each(Object.keys(levels) as Level[])(
    'gives the same text with a BOM and CRLF at %s, and maps each token home',
    async (level) => {
      const saved = `\uFEFF${file.text.replaceAll('\n', '\r\n')}`;
      const { text, map, aliases } = await minify({ ...file, text: saved }, { level });
      expect(text).toBe(await shown(file.text, { level }, file.path));
      const short = new Set(aliases.values());
      const strays = map.tokens.filter(([at, from]) => text[at] !== saved[from] && !short.has(text.slice(at, at + 2)));
      expect(strays).toEqual([]);
      const [at, offset] = map.tokens.at(-1)!;
      const before = saved.slice(0, offset).split('\r\n');
      expect(map.toOriginal(at)).toEqual({ offset, line: before.length, column: before.at(-1)!.length + 1 });
    },
  );
});

describeWith(['python'], 'by Python itself', () => {
  it('keeps the ast, docstrings aside', async () => {
    const { text } = sample('.py');
    const script = `
import ast, json, sys
def tree(text):
    module = ast.parse(text, type_comments=True)
    for node in ast.walk(module):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(module)
print(len({tree(text) for text in json.load(sys.stdin)}))`;
    const texts = [
      text,
      ...(await Promise.all(plainLevels.map((level) => shown(text, { level })))),
      await shown(text, { transforms: ['dedent'] }),
    ];
    expect(
      execFileSync(programPath('python'), ['-c', script], { input: JSON.stringify(texts), encoding: 'utf8' }).trim(),
    ).toBe('1');
  });
});

it.each([
  ['.py', ['#!/usr/bin/env python3', '# -*- coding: utf-8 -*-', '# type: bool', '# noqa: T201'], 'Starts empty'],
  ['.ts', ['/// <reference types="node" />', '// eslint-disable-next-line no-console'], 'Takes items away'],
  ['.jsx', ['#!/usr/bin/env node', '// @ts-check', '/** @type {number[]} */', '/*#__PURE__*/'], 'Shows a shelf'],
  [
    '.go',
    ['//go:build linux\n\n', '// #include <stdlib.h>\nimport "C"', '//go:embed shelves.txt\n', '//nolint:revive'],
    'Remove takes items',
  ],
  ['.java', ['/** @deprecated Use names. */', '// NOSONAR'], 'Takes items away'],
  ['.rs', ['// SAFETY: the caller checks it.'], 'Takes items away'],
])(
  'in %s keeps directives at every level, and documentation until docs',
  async (extension, directives, documentation) => {
    const file = sample(extension);
    const [comments, docs, max] = await Promise.all(
      (['comments', 'docs', 'max'] as const).map((level) => shown(file.text, { level }, file.path)),
    );
    for (const directive of directives) expect(max).toContain(directive);
    expect([
      comments.includes(documentation),
      docs.includes(documentation),
      /miscount|small|reorder/.test(comments),
    ]).toEqual([true, false, false]);
  },
);

describe('documentation that is behaviour', () => {
  const def = (header: string) => `${header}:\n    """Kept."""\n    pass\n`;

  it.each([
    ['a.py', def('@mcp.tool\ndef add(a)')],
    ['a.py', def('@cli.command(name="a.cache")\n@functools.cache\nasync def add(a)')],
    ['a.py', def('class Query(pydantic.BaseModel)')],
    ['a.py', def('def do_quit(self, line)')],
    ['a.py', `${def('def add(a)')}agent = Agent(tools=[add])\n`],
    ['a.py', `${def('def add(a)')}mcp.tool(name="plus")(add)\n`],
    ['a.py', `${def('def add(a)')}agent.tool_plain(add)\n`],
    ['a.py', `${def('def main()')}print(main.__doc__)\n`],
    ['a.py', '"""Kept."""\nparser = ArgumentParser(description=__doc__)\n'],
    ['a.py', 'class A:\n    """Kept."""\n    def help(self): return self.__doc__\n'],
    ['a.ts', '/** @deprecated Kept. */\nexport function f() {}\n'],
    ['a.go', 'package a\n\n// Deprecated: Kept.\nfunc f() {}\n'],
    ['a.rs', '#[derive(Debug, clap::Parser)]\nstruct Args {\n    /// Kept.\n    a: u8,\n}\n'],
  ])('is kept in %s: %j', async (path, text) => {
    const other = {
      'a.py': '@property\ndef g(self):\n    """Hidden."""\n    pass\n',
      'a.go': '\n// Hidden.\nfunc g() {}\n',
    }[path];
    const view = await shown(
      text + (other ?? `/** Hidden. */\n${path === 'a.rs' ? 'fn' : 'function'} g() {}\n`),
      {},
      path,
    );
    expect([view.includes('Kept'), view.includes('Hidden')]).toEqual([true, false]);
  });
});

it('gives the original line of each line', async () => {
  const { map } = await minify({ path: 'a.py', text: '# one\n\na = [\n    1,\n]\n\nb = """x\ny"""\n' });
  expect(map.lines).toEqual([3, 7, 8]);
});

it.each([
  ['notes.txt', 'a  =  1\n', /not Python/],
  ['a.py', 'a = 1\ndef f(:\n', /does not parse as python \(line 2/],
  ['a.py', 'a = 1\n    b = 2\n', /line 2: unexpected indent/],
  ['a.py', 'a = 1 +\n2\n', /line 2: the statement on the line before/],
  ['a.py', 'a = 1\rb = 2\r', /carriage return/],
  ['a.go', 'package a\nvar b = f(\n\t1\n)\n', /line 4/],
  ['a.rs', '{ ( [ "'.repeat(20_000), /does not parse/],
  ['a.js', ' '.repeat(8 * 2 ** 20 + 1), /larger than 8 MB/],
])('returns %s unchanged, with a note (%#)', async (path, text, note) => {
  expect(await minify({ path, text })).toMatchObject({ text, note: expect.stringMatching(note) });
});

it('copes with an empty file, deep nesting, an upper-case extension and names from Object.prototype', async () => {
  expect(await shown('', {})).toBe('');
  expect(await shown(`a = ${'[ '.repeat(5_000)}${' ]'.repeat(5_000)}`, {}, 'A.PY')).toBe(
    `a=${'['.repeat(5_000)}${']'.repeat(5_000)}\n`,
  );
  expect(await shown('constructor = __proto__\n', { level: 'max' })).toBe('constructor=__proto__\n');
});

it('names the choices for an unknown level or transform', async () => {
  await expect(shown('', { level: 'constructor' as Level })).rejects.toThrow(/lossless, comments/);
  await expect(shown('', { transforms: ['nope' as Transform] })).rejects.toThrow(/blank-lines/);
});

it("reports figures that add up to the tokenizer's counts of the text and its table", async () => {
  const file = { path: 'a.py', text: `${sample('.py').text}end = "<|endoftext|>"\n` };
  const [count, { text, table }, report] = await Promise.all([
    tokenCounter(),
    minify(file, { level: 'paper' }),
    tokenReport(file, { level: 'paper' }),
  ]);
  expect(report).toMatchObject({ before: count(file.text), after: count(text) + count(table) });
  expect(report.transforms.map(({ transform }) => transform)).toEqual(levels.paper);
  expect(report.transforms.reduce((sum, { saved }) => sum + saved, 0)).toBe(report.before - report.after);
});
