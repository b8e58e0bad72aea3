import { parseFile } from '../syntax/parse';
import { grammarOf } from '../syntax/grammar';
import type { Syntax } from '../syntax/tree';
import { python } from '../languages/python';
import { render } from '../view/render';
import { selected } from '../view/transforms';
import { apply, noShortNames } from './apply';
import { wholeLines } from './match';
import { patch } from './patch';

const patched = async (text: string, search: string, replace: string, path = 'a.py') =>
  (await patch({ path, text }, [{ search, replace }])).text;

describe("indentation that is not the file's", () => {
  const text = 'class A:\n    def f(self):\n        a()\n        b()\n';

  it.each([
    [
      'two spaces',
      '    b()',
      '    b()\nclass B:\n  def g(self):\n    c()',
      '\n\nclass B:\n    def g(self):\n        c()\n',
    ],
    ['tabs', '\t\tb()', '\t\tb()\n\tdef g(self):\n\t\tc()', '\n    def g(self):\n        c()\n'],
    ['dedented', '    b()', '    b()\ndef g(self):\n    c()', '\n    def g(self):\n        c()\n'],
    ['dedented to nothing', 'b()', 'b()\nif d:\n  c()', '        if d:\n            c()\n'],
    ['missing on the first line', 'b()', 'b()\n        c()', '        c()\n'],
    ['missing on the first of two lines', 'a()\n        b()', 'a()\n        b()\nc()', '\n\nc()\n'],
  ])('is mapped to the right block: %s', async (_, search, replace, added) => {
    expect(await patched(text, search, replace)).toBe(text + added);
  });

  it.each([
    ['may be two spaces or four', '    b()', '    b()\nc()'],
    ['may be dedented or only start late', 'b()', 'b()\nclass B:\n    c=1'],
    ['would take in the lines below', '    def f(self):', '    def f(self):\n      if d:\n        return'],
  ])('is refused if it %s', async (_, search, replace) => {
    await expect(patched(text, search, replace)).rejects.toMatchObject({ reason: 'unsafe' });
  });

  it.each([
    ['left them', 's="""\n      x"""\nb=1', 's="""\n      y"""\nb=2'],
    ['moved them too', 's="""\n  x"""\nb=1', 's="""\n  y"""\nb=2'],
  ])('changes no line of a string, where SEARCH shows that its author %s', async (_, search, replace) => {
    const quoted = 'def f():\n    s = """\n      x"""\n    b = 1\n';
    expect(await patched(quoted, search, replace)).toBe(quoted.replace('x', 'y').replace('1', '2'));
  });
});

describe("a section's banner", () => {
  const text = 'def f():\n    a()\n    b()\n\n\n# --- Two ---\n\n\ndef g():\n    c()\n    d()\n';
  const added = 'def h():\n    e()\n\n\n';

  it.each([
    ['    b()', '    b()\n    e()', '\n\n#', '    e()\n\n\n#'],
    ['    b()\ndef g():', '    b()\n    e()\ndef g():', '\n\n#', '    e()\n\n\n#'],
    ['    b()', '    b()\ndef h():e()', '#', `${added}#`],
    ['def g():', 'def h():e()\ndef g():', 'def g', `${added}def g`],
  ])('stays between its sections when %j becomes %j', async (search, replace, from, to) => {
    expect(await patched(text, search, replace)).toBe(text.replace(from, to));
  });
});

it.each([
  ['a.ts', 'a();\n\n/** Cents. */\nfunction f() {}\n', 'function f(){}', '/** Dollars. */\n'],
  ['a.rs', '/// Cents.\n#[inline]\nfn f() {}\n', 'fn f(){}', '/// Dollars.\n'],
  ['A.java', '/** Cents. */\nclass A {}\n', 'class A{}', '/** Dollars. */\n'],
  ['a.go', 'package a\n\n// Cents.\nfunc f() {}\n', 'func f(){}', '// Dollars.\n'],
])('stacks no new documentation on the hidden one in %s', async (path, text, search, comment) => {
  await expect(patched(text, search, comment + search, path)).rejects.toThrow(/that the view hides[^]*Cents/);
});

it('replaces hidden documentation with a comment that repeats all of it', async () => {
  const comment = '/**\n * Cents.\n * @deprecated\n */\n';
  expect(await patched('/** Cents. */\nfunction f() {}\n', 'function f(){}', `${comment}function f(){}`, 'a.ts')).toBe(
    `${comment}function f() {}\n`,
  );
});

it('takes documentation for a new declaration above a documented one', async () => {
  const text = '/** F. */\nfunction f() {}\n';
  expect(await patched(text, 'function f(){}', '/** G. */\nfunction g(){}\nfunction f(){}', 'a.ts')).toBe(
    `/** G. */\nfunction g() {}\n\n${text}`,
  );
});

it.each([
  ['a.py', 'x = (\n    a\n    + b\n    + c\n)\n', 'x=(a+b+c)'],
  ['a.ts', 'const x =\n  a &&\n  b &&\n  c;\n', 'const x=a&&b&&c;'],
  ['a.ts', 'const x = b\n  .map(g)\n  .sort();\n', 'const x=b.map(g).sort();'],
])('keeps the line break beside an operator whose operand is replaced, in %s: %j', async (path, text, search) => {
  expect(await patched(text, search, search.replace('b', 'f(1)'), path)).toBe(text.replace('b', 'f(1)'));
});

describe('new code', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((letter) => letter.repeat(28));

  it.each([
    ['a.ts', 'x=query?.state&&f(...{a})', 'x = query?.state && f(...{ a })'],
    ['a.py', 'from .a import(b,c,)', 'from .a import (\n    b,\n    c,\n)'],
    ['a.py', 'f(g(a,b,),c[d,])', 'f(\n    g(\n        a,\n        b,\n    ),\n    c[d,]\n)'],
    ['a.py', `x=f(${a},${b},${c.slice(6)})`, `x = f(\n    ${a}, ${b}, ${c.slice(6)}\n)`],
    ['a.py', `x=(${a} and ${b} and ${c})`, `x = (\n    ${a}\n    and ${b}\n    and ${c}\n)`],
    ['a.ts', `const y=${a}?${b}:${c}`, `const y = ${a}\n  ? ${b}\n  : ${c}`],
    ['a.ts', `const y=${a}.${b}().${c}()`, `const y = ${a}\n  .${b}()\n  .${c}()`],
    ['a.tsx', `f(<A ${a}={1}${b}="${c}"/>)`, `f(\n  <A\n    ${a}={1}\n    ${b}="${c}"\n  />\n)`],
  ])('is laid out as a formatter would in %s: %s', async (path, replace, expected) => {
    expect(await patched('x = 1\n', 'x=1', replace, path)).toBe(`${expected}\n`);
  });

  it('goes on one line once it is short enough, unless it was wrapped by choice', async () => {
    expect(await patched(`x = f(\n    ${a}, ${b}, ${c.slice(6)}\n)\n`, `,${c.slice(6)}`, '')).toBe(
      `x = f(${a}, ${b})\n`,
    );
    expect(await patched('x = f(\n    a, b, c\n)\n', ',c', '')).toBe('x = f(\n    a, b\n)\n');
  });
});

describe('a view that the grammar would reject', () => {
  const text = 'def put(k: str, v: int) -> None:\n    cache[k] = v\n\n\nLIMIT = 1\n';

  it('is not made of a def with a return type', async () => {
    expect(
      await patched(
        text,
        'def put(k:str,v:int)->None:\n    cache[k]=v\nLIMIT=1',
        'def put(k:str,v:int)->None:cache[k]=v\nLIMIT=2',
      ),
    ).toBe(text.replace('1', '2'));
  });

  it('would not stop an edit to another line', async () => {
    const syntax = parseFile(text, await grammarOf(python)) as Syntax;
    const rendered = render(syntax, selected({}));
    const view = { ...rendered, text: rendered.text.replace('->', '?>') };
    const matches = wholeLines(view.text, { search: 'LIMIT=1', replace: 'LIMIT=2' });
    expect(apply({ text: view.text, view }, matches, syntax, noShortNames).text).toBe(text.replace('1', '2'));
  });
});

it('refuses a source file over the size limit', async () => {
  await expect(patched('a = 1\n'.repeat(400_000), 'a=1', 'a=2')).rejects.toThrow(/larger than 1 MB/);
});

it.each([
  ['A.java', 'class A {\n    /** Cents. */\n    @Override\n    void f() {}\n}\n', '    void f(){}'],
  ['a.ts', '/** Cents. */\n@sealed\nclass A {}\n', 'class A{}'],
])('refuses new documentation below an annotation of a documented declaration, in %s', async (path, text, search) => {
  await expect(patched(text, search, `/** New. */ ${search}`, path)).rejects.toThrow(/that the view hides[^]*Cents/);
});

it('keeps a JSX comment above its element when that gains attributes', async () => {
  const page = (lines: string) => `const a = (\n  <p>\n    {/* Why. */}\n${lines}  </p>\n);\n`;
  expect(await patched(page('    <C />\n'), '<C/>', '<C a={1} b="long text"/>\n<D/>', 'a.tsx')).toBe(
    page('    <C a={1} b="long text" />\n    <D />\n'),
  );
});
