import type { Level } from '../api';
import { patch } from './patch';

const patched = async (path: string, text: string, search: string, replace: string, level: Level = 'docs') =>
  (await patch({ path, text }, [{ search, replace }], { level })).text;

describe('an import from __future__', () => {
  const future = 'from __future__ import annotations\n';

  it.each(['', '"""Doc."""\n', '# Licence\n'])('goes between %j and the hidden imports', async (top) => {
    const rest = `${top.startsWith('#') ? '\n' : ''}import os\n\nx = 1\n`;
    expect(await patched('a.py', top + rest, 'x=1', `${future}x=1`, 'paper')).toBe(top + future + rest);
  });

  it('goes ahead of the hidden imports when it takes the place of a later line', async () => {
    const text = await patched('a.py', 'import os\nx = 1\ny = 2\n', 'x=1\n', future, 'paper');
    expect(text).toBe(`${future}import os\ny = 2\n`);
  });

  it('is refused after other code', async () => {
    await expect(patched('a.py', 'x = 1\n', 'x=1', `x=1\n${future}`)).rejects.toMatchObject({ reason: 'syntax' });
  });
});

it('puts the first code of a file below its comments', async () => {
  expect(await patched('a.py', '# Licence\n', '', 'x=1\n')).toBe('# Licence\nx = 1\n');
});

it('adds no character that the declared encoding would misread', async () => {
  const edited = (encoding: string) => patched('a.py', `#!/bin/python\n# coding: ${encoding}\nx = 1\n`, 'x=1', 'x="é"');
  await expect(edited('latin-1')).rejects.toThrow('declares the encoding latin-1');
  expect(await edited('UTF-8')).toContain('x = "é"');
});

it('leaves no Rust documentation that documents nothing, which would not compile', async () => {
  const text = 'fn f() {\n    /// Why.\n    g();\n}\n';
  await expect(patched('a.rs', text, '    g();\n', '')).rejects.toMatchObject({ reason: 'unsafe' });
});
