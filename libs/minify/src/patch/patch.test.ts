import { sample } from '../../../../test/minify/samples';
import type { Level, PatchOptions } from '../api';
import { minify } from '../view/minify';
import { patch } from './patch';

type Edits = [search: string, replace: string][];

function patched(text: string, edits: Edits, options: PatchOptions = {}, path = 'a.py') {
  return patch(
    { path, text },
    edits.map(([search, replace]) => ({ search, replace })),
    options,
  ).then((result) => result.text);
}

const source = `import os


def total(items, rate=1):
    """Adds them up."""
    # Start from nothing.
    result = 0

    for item in items:
        result += item * rate  # weighted
    return result


def other():
    """Another."""
    return [
        1,  # one
        # Then two.
        2,
    ]
`;

describe('an edit of a view', () => {
  it.each<[string, Edits, [string, string]]>([
    [
      'keeps the comments and docstring inside its span',
      [
        [
          'def total(items,rate=1):\n    result=0\n    for item in items:result+=item*rate',
          'def total(items,rate=2):\n    result=0\n    for item in items:result+=item*rate',
        ],
      ],
      ['rate=1', 'rate=2'],
    ],
    [
      'spaces new code as the file does',
      [['    return result', '    return max(result-1,0,key=abs)']],
      ['return result', 'return max(result - 1, 0, key=abs)'],
    ],
    [
      'opens a joined block for a second statement',
      [
        [
          '    for item in items:result+=item*rate',
          '    for item in items:\n        if item<0:continue\n        result+=item*rate',
        ],
      ],
      ['        result +=', '        if item < 0:\n            continue\n        result +='],
    ],
    [
      'puts a first statement after the docstring',
      [['    result=0', '    check()\n    result=0']],
      ['    # Start', '    check()\n    # Start'],
    ],
    ['keeps the comment of a line that it deletes', [['    result=0\n', '']], ['    result = 0\n', '']],
    [
      'gives a new element its own line in a long list',
      [['[1,2,]', '[1,3,2,]']],
      ['        # Then', '        3,\n        # Then'],
    ],
    [
      'sets a new function apart',
      [['def other():return[1,2,]', 'def new():return 1\ndef other():return[1,2,]']],
      ['def other', 'def new():\n    return 1\n\n\ndef other'],
    ],
    ['keeps the docstring of a renamed function', [['def other():', 'def another():']], ['def other', 'def another']],
    [
      'may have its spaces back',
      [
        [
          'result = 0\nfor item in items:\n    result += item * rate',
          'result = 5\nfor item in items:\n    result += item * rate',
        ],
      ],
      ['= 0', '= 5'],
    ],
    [
      'may build on the one before',
      [
        ['    result=0', '    result=7'],
        ['    result=7', '    result=8'],
      ],
      ['= 0', '= 8'],
    ],
  ])('%s', async (_, edits, [from, to]) => {
    expect(await patched(source, edits)).toBe(source.replace(from, to));
  });

  it('indents the hidden lines of what it wraps, though one block opens and another closes', async () => {
    const text = 'def f():\n    # First.\n    a = g(\n        1,\n    )\n    b = 2\n';
    expect(
      await patched(text, [
        ['    a=g(1,)', '    try:\n        a=g(1,)'],
        ['    b=2', '    finally:b=2'],
      ]),
    ).toBe(
      'def f():\n    try:\n        # First.\n        a = g(\n            1,\n        )\n    finally:\n        b = 2\n',
    );
  });

  it('takes a docstring along with a moved function, and away with a deleted one, saying so', async () => {
    const [first, second] = ['def f(a):\n    """F."""\n    return a\n', 'def g(b):\n    """G."""\n    return b\n'];
    const view = 'def f(a):return a\ndef g(b):return b\n';
    expect(await patched(`${first}\n\n${second}`, [[view, 'def g(b):return b\ndef f(a):return a\n']])).toBe(
      `${second}\n\n${first}`,
    );
    expect(
      await patch({ path: 'a.py', text: `${first}\n\n${second}` }, [{ search: 'def g(b):return b\n', replace: '' }]),
    ).toMatchObject({
      text: first,
      notes: ['The documentation of a deleted declaration went with it:\n"""G."""'],
    });
  });

  it('takes a docstring along with a function that leaves its scope and changes its parameters', async () => {
    const text = 'def f():\n    def g(a):\n        """G."""\n        return a\n    return g\n';
    const edit: Edits = [['def f():\n    def g(a):return a\n', 'def g(b,c):return c\ndef f():\n']];
    expect(await patched(text, edit)).toContain('def g(b, c):\n    """G."""\n    return c\n');
  });

  it('takes a docstring along with a function that is both renamed and moved', async () => {
    const text = 'def f(a):\n    """F."""\n    return a + 1\nb = 1\nc = 2\n';
    const edit: Edits = [['def f(a):return a+1\nb=1\nc=2', 'b=1\nc=2\ndef g(a,d):return a+1']];
    expect(await patched(text, edit)).toContain('def g(a, d):\n    """F."""\n');
  });

  it('keeps a docstring that was shown as empty when the body gets code', async () => {
    expect(await patched('def f():\n    """To do."""\n', [['def f():""', 'def f():return 1']])).toBe(
      'def f():\n    """To do."""\n    return 1\n',
    );
  });

  it.each(['\t', '  ', '    '])("indents by the file's %j from a dedented view", async (unit) => {
    const text = `def f(a):\n${unit}b = a\n${unit}return b\n`;
    const expected = `def f(a):\n${unit}b = a\n${unit}if b:\n${unit}${unit}b = 2\n${unit}return b\n`;
    expect(await patched(text, [[' b=a', ' b=a\n if b:\n  b=2']], { level: 'max' })).toBe(expected);
    expect(await patched(text, [['    b=a', '    b=a\n    if b:\n        b=2']], { level: 'max' })).toBe(expected);
  });

  it('puts a new import among the hidden ones, and leaves those outside any block', async () => {
    const text = '"""M."""\nimport os\n\n\na = 1\nimport re\nb = re\n';
    expect(await patched(text, [['a=1', 'import sys\na=1']], { level: 'paper' })).toBe(
      text.replace('os\n', 'os\nimport sys\n'),
    );
    expect(await patched(text, [['a=1\nb=re', 'if c:\n    a=1\n    b=re']], { level: 'paper' })).toMatch(
      /^import re\n[^]*^if c:\n {4}a = 1\n {4}b = re\n$/m,
    );
  });

  it('edits merged imports', async () => {
    const options: PatchOptions = { transforms: ['merge-imports', 'comments'] };
    const text = 'import a\nimport b\n# C.\nc = 1\n';
    expect(await patched(text, [['c = 1', 'c = 2']], options)).toBe(text.replace('1', '2'));
    expect(await patched(text, [['import a, b', 'import a, d']], options)).toBe('import a, d\n# C.\nc = 1\n');
  });

  it('leaves a documentation comment on its declaration when a like one is put before it', async () => {
    const { text } = sample('.java');
    const edit: Edits = [
      [
        '    public List<List<String>> names(){',
        '    public int size(){\n        return count;\n    }\n    @Override\n    public List<List<String>> names(){',
      ],
    ];
    const added = '    @Override\n    public int size() {\n        return count;\n    }\n\n';
    expect(await patched(text, edit, {}, 'A.java')).toBe(text.replace('    /** Lists', `${added}    /** Lists`));
  });

  it('keeps a documentation comment on a declaration that is written anew beside a deleted one', async () => {
    const text = 'const base = (() => {\n  return 1;\n})();\n\n/** Made. */\nexport const made = base;\n';
    const edit: Edits = [
      [
        'const base=(()=>{\n  return 1;\n})();\nexport const made=base;',
        'export const made=(()=>{\n  return 2;\n})();',
      ],
    ];
    expect(await patched(text, edit, {}, 'a.js')).toContain('/** Made. */\nexport const made = (() => {\n');
  });

  it('spreads a new Go literal as gofmt would, with tabs for spaces', async () => {
    const edit: Edits = [['\treturn nil', '    b:=[]int{1,2,}\n    return b']];
    expect(await patched('package a\n\nfunc f() []int {\n\treturn nil\n}\n', edit, {}, 'a.go')).toBe(
      'package a\n\nfunc f() []int {\n\tb := []int{\n\t\t1,\n\t\t2,\n\t}\n\treturn b\n}\n',
    );
  });
});

describe.each<Level>(['paper', 'max'])('short names at %s', (level) => {
  const file = sample('.py');
  const name = 'remaining_quantity';
  const line = 'Inventory.total_movement_count += 1';
  const edit = async (addition: (alias: string) => string): Promise<Edits> => {
    const { text, aliases } = await minify(file, { level });
    const search = text.split('\n').find((each) => each.endsWith('+=1'))!;
    return [[search, `${search}\n${/^ */.exec(search)![0]}${addition(aliases.get('quantity_by_item_name')!)}`]];
  };

  it('are restored in code and in the braces of an f-string, but not in strings or comments', async () => {
    const alias = (await minify(file, { level })).aliases.get('quantity_by_item_name');
    expect(
      await patched(
        file.text,
        await edit((short) => `log(self.${short},"${short}",f"{self.${short}} ${short}") # ${short}`),
        { level },
      ),
    ).toBe(
      file.text.replace(
        line,
        `${line}\n        log(self.quantity_by_item_name, "${alias}", f"{self.quantity_by_item_name} ${alias}")  # ${alias}`,
      ),
    );
  });

  it('need not be used', async () => {
    const search = `self.quantity_by_item_name[item_name]=${name}`;
    expect(await patched(file.text, [[search, `${search}+1`]], { level })).toBe(
      file.text.replace(`] = ${name}`, `] = ${name} + 1`),
    );
  });

  it('are refused once the file no longer has them', async () => {
    const alias = (await minify(file, { level })).aliases.get('quantity_by_item_name');
    const shrunk = { path: 'a.py', text: 'quantity_by_item_name = 1\nb = 2\n' };
    await expect(patch(shrunk, [{ search: 'b=2', replace: `b=${alias}` }], { level: 'paper' })).rejects.toThrow(
      /earlier view/,
    );
  });
});

describe('an edit in the original spelling', () => {
  it('is made as written, and may change a comment or docstring', async () => {
    const [from, to] = ['    """Adds them up."""\n    # Start from nothing.\n', '    """Sums."""\n\n'];
    expect(await patched(source, [[from, to]], { level: 'max' })).toBe(source.replace(from, to));
  });

  it('keeps its own spacing where SEARCH reads the same in the view', async () => {
    const replace = '    if result: result = sum(x**2 for x in (1, 2,))\n    return result';
    expect(await patched(source, [['    return result', replace]])).toBe(source.replace('    return result', replace));
  });

  it('may not put code above a docstring that it does not quote', async () => {
    const header = 'def total(items, rate=1):';
    await expect(patched(source, [[header, `${header}\n    check()`]])).rejects.toThrow(/part a docstring/);
  });

  it('is all that another language or a broken file takes', async () => {
    expect(await patched('a:  1\nb: 2\n', [['b: 2', 'b: $&']], {}, 'a.yaml')).toBe('a:  1\nb: $&\n');
    expect(await patched('def f(:\n    pass\n', [['def f(:', 'def f():']])).toBe('def f():\n    pass\n');
  });
});

it("keeps the BOM, each line's own ending, and the lack of a last one", async () => {
  expect(await patched('\uFEFFa = 1\r\nb = 2\nc = 3\r\nd = 4', [['c=3\r\n', 'c=5\r\ne=6\r\n']])).toBe(
    '\uFEFFa = 1\r\nb = 2\nc = 5\r\ne = 6\r\nd = 4',
  );
});

it.each<[string, string, Edits, string, RegExp]>([
  [
    'a missing match',
    source,
    [['    return results+1', '']],
    'missing',
    /a\.py, block 1: .*closest are:\n {4}return result/,
  ],
  ['two matches', 'a = 1\nb = 2\na=1\n', [['a=1', 'a=2']], 'ambiguous', /lines 1, 3/],
  [
    'a second match that the view joined to its header',
    'if a:\n    b()\nif c:\n    d()\n    b()\n',
    [['    b()', '    e()']],
    'ambiguous',
    /lines 2, 5/,
  ],
  ['part of a word or an operator', 'total += 10\n', [['=1', '=2']], 'missing', /not found/],
  ['a string with other spaces', 'a = "b  c"\n', [['a = "b c"', 'd = "b c"']], 'missing', /not found/],
  ['an open bracket', source, [['    result=0', '    result=(0']], 'syntax', /would not parse/],
  ['a stray indent', source, [['    return result', '    a=1\n      return result']], 'syntax', /unexpected indent/],
  ['an emptied block', 'if a:\n    b\n    c\nd\n', [['    b\n    c\n', '']], 'syntax', /indented block/],
  ['a try with no handler', 'a = 1\n', [['a=1', 'try:a=1']], 'syntax', /"except" or "finally"/],
  ['an else with no if', 'a = 1\n', [['a=1', 'else:a=1']], 'syntax', /out of place|invalid/],
  ['arguments out of order', 'f(a=1)\n', [['f(a=1)', 'f(a=1,2)']], 'syntax', /positional/],
  ['parameters out of order', 'def f(a=1): pass\n', [['def f(a=1)', 'def f(a=1,b)']], 'syntax', /without a default/],
  ['a second docstring', source, [['    result=0', '    """New."""\n    result=0']], 'unsafe', /Adds them up/],
  ['a string that re-indenting would change', source, [['result=0', 'result="""\nx"""']], 'unsafe', /indentation/],
  ['an empty search', source, [['', 'a=1']], 'missing', /empty/],
  [
    'a bad block after a good one',
    source,
    [
      ['    result=0', '    result=1'],
      ['nothing here', ''],
    ],
    'missing',
    /block 2/,
  ],
])('refuses %s', async (_, text, edits, reason, message) => {
  await expect(patched(text, edits)).rejects.toMatchObject({ reason, message: expect.stringMatching(message) });
});
