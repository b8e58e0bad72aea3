import { patch } from '../patch/patch';
import { minify } from '../view/minify';

const patched = async (path: string, text: string, search: string, replace: string) =>
  (await patch({ path, text }, [{ search, replace }])).text;

describe('valid syntax that the grammar lacks', () => {
  it.each([
    ['a.tsx', 'const Box = styled.div<{ on: boolean }>`a:  b;`', 'const Box=styled.div<{ on: boolean }>`a:  b;`'],
    ['a.ts', 'const r = db.query<Map<K, () => V>[]>`select  1`', 'const r=db.query<Map<K, () => V>[]>`select  1`'],
    ['a.tsx', 'const a = b && <p>Q & A</p>', 'const a=b&&<p>Q & A</p>'],
    ['a.jsx', 'const a = <a href="/x?a=1&b=2">x</a>', 'const a=<a href="/x?a=1&b=2">x</a>'],
    ['a.ts', "export type * from './t'", "export type* from './t'"],
    ['a.ts', 'declare const a: unique symbol', 'declare const a:unique symbol'],
    ['a.ts', 'interface A<in out T> { a: T }', 'interface A<in out T>{a:T}'],
    ['a.ts', "const m = await load<typeof import('./m')>()", "const m=await load<typeof import('./m')>()"],
    ['a.py', 'def f[T = int](x: T): ...', 'def f[T = int](x:T):...'],
    ['a.py', 'def put(k: str) -> None: cache[k] = 1', 'def put(k:str)->None:cache[k]=1'],
    ['a.go', 'package a\nvar p, q = new(uint(1)), new([]int)', 'package a\nvar p,q=new(uint(1)),new([]int)'],
    ['A.java', 'class A { boolean b = o instanceof B.P(int x); }', 'class A{boolean b=o instanceof B.P(int x);}'],
    ['a.rs', 'macro_rules! m { (~ $a:tt) => {} }', 'macro_rules! m{(~ $a:tt)=>{}}'],
  ])('is minified in %s: %s', async (path, text, view) => {
    expect(await minify({ path, text })).toMatchObject({ text: `${view}\n`, note: undefined });
  });

  it('can be edited, and written for the first time', async () => {
    const text = '// Boxes.\nconst a = styled.a<{ on: boolean }>`x`;\nconst b = 1;\n';
    expect(
      await patched('a.tsx', text, 'const a=styled.a<{ on: boolean }>`x`;', 'const a=styled.b<{ on: boolean }>`y`;'),
    ).toBe(text.replace('.a<', '.b<').replace('`x`', '`y`'));
    expect(await patched('a.tsx', 'const b = 1;\n', 'const b=1;', 'const b=<p>Q & A</p>;')).toBe(
      'const b = <p>Q & A</p>;\n',
    );
  });
});

describe('a statement that does not parse', () => {
  const rust =
    'mod a {\n    // One.\n    const A: u8 = 1;\n    pub macro m($e:expr) {\n        "a  // b"\n    }\n    const B: u8 = 2;\n}\n';
  const python =
    'class A:\n    def f(self):\n        a = 1  # one\n        if a:\n            b = a ?? [\n              2]  # two\n        return b\n';

  it.each([
    [
      'a.rs',
      rust,
      'mod a{\n    const A:u8=1;\n    pub macro m($e:expr) {\n        "a  // b"\n    }\n    const B:u8=2;\n}\n',
      4,
    ],
    [
      'a.py',
      python,
      'class A:\n    def f(self):\n        a=1\n        if a:\n            b = a ?? [\n              2]  # two\n        return b\n',
      5,
    ],
    [
      'a.js',
      'a = 1\nb = c |> f(`\nx = 1 // y\n`)\nd = [\n  1,\n  #{ e: 2 }, // f\n  3,\n]\n',
      'a=1\nb = c |> f(`\nx = 1 // y\n`)\nd=[1,\n  #{ e: 2 }, // f\n  3,]\n',
      '2, 7',
    ],
  ])('is left as it is in %s, and the rest is minified', async (path, text, view, line) => {
    expect(await minify({ path, text })).toMatchObject({
      text: view,
      note: expect.stringContaining(`line ${line} does not parse`),
    });
  });

  it('does not stand in the way of an edit elsewhere, which is still checked', async () => {
    expect(await patched('a.rs', rust, '    const B:u8=2;', '    const B:u8=3;')).toBe(rust.replace('2', '3'));
    expect(await patched('a.py', python, '        a=1', '        a=3')).toBe(python.replace('1', '3'));
    await expect(patched('a.rs', rust, '    const B:u8=2;', '    const B:u8=;')).rejects.toMatchObject({
      reason: 'syntax',
    });
  });

  it('is edited as written, with a note, by a block that quotes nothing else', async () => {
    expect(
      await patch({ path: 'a.py', text: python }, [{ search: 'b = a ?? [', replace: 'b = c ?? [' }]),
    ).toMatchObject({
      text: python.replace('a ??', 'c ??'),
      notes: [expect.stringContaining('not checked')],
    });
    const search = 'a=1\n        if a:\n            b = a ??';
    await expect(patched('a.py', python, search, search.replace('a ??', 'c ??'))).rejects.toThrow(/block of its own/);
  });
});

describe('JSX', () => {
  const text = `const a = (
  <div
    id="a  b"
    onClick={() => {
      // Why.
      go(1, 2);
    }}
  >
    {/* Note. */}
    <b>one</b> <i>two </i>
    three
    {/* Parts the words. */}
    four // five
  </div>
);
`;

  it('is minified, but for its text and a comment that parts two texts', async () => {
    expect((await minify({ path: 'a.tsx', text })).text).toBe(
      'const a=(\n  <div id="a  b" onClick={()=>{\n      go(1,2);\n    }}>\n    <b>one</b> <i>two </i>\n    three\n    {/* Parts the words. */}\n    four // five\n  </div>\n);\n',
    );
  });

  it.each([
    ['<b>one</b> <i>two </i>\nthree', '<b x={1}y>one{n}</b><i>two </i>\nthree', '<b>one</b> ', '<b x={1} y>one{n}</b>'],
    ['id="a  b"', 'id="a  b" role={r}', '    onClick', '    role={r}\n    onClick'],
    ['    three\n', '    three\n    <C a="1"/>\n', '    three\n', '    three\n    <C a="1" />\n'],
  ])('takes the edit %j', async (search, replace, from, to) => {
    const result = await patched(
      'a.tsx',
      text.replace('four // five', 'four').replace(/.*Parts.*\n/, ''),
      search,
      replace,
    );
    expect(result).toBe(
      text
        .replace('four // five', 'four')
        .replace(/.*Parts.*\n/, '')
        .replace(from, to),
    );
  });
});
