import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { parseBlocks } from './blocks';
import { patchFiles } from './files';

const block = (path: string, search = 'a=1\n', replace = 'a=2\n') => ({ path, search, replace });

function repository() {
  const top = scratchFolder();
  const root = join(top, 'repository');
  mkdirSync(join(root, '.git'), { recursive: true });
  for (const path of ['outside.py', 'repository/a.py', 'repository/locked.py', 'repository/.git/hook.py'])
    writeFileSync(join(top, path), 'a = 1\n');
  writeFileSync(join(root, 'latin.py'), Buffer.from('a = 1  # \xe9\n', 'latin1'));
  chmodSync(join(root, 'locked.py'), 0o444);
  for (const [name, target] of [
    ['out.py', '../outside.py'],
    ['up', '..'],
    ['dangling.py', '../new.py'],
    ['same.py', 'a.py'],
  ])
    symlinkSync(target, join(root, name));
  const state = () => [
    readdirSync(top),
    readdirSync(root),
    ...['a.py', '../outside.py'].map((path) => readFileSync(join(root, path), 'utf8')),
  ];
  return { top, root, state };
}

it('keeps the mode, treats a link as its target, and creates files', async () => {
  const { root } = repository();
  chmodSync(join(root, 'a.py'), 0o755);
  await patchFiles(root, [
    block('./a.py'),
    block('same.py', 'a=2\n', 'a=3\n'),
    block('new/b.py', '', 'def f(a,b):return a+b\n'),
  ]);

  expect(['a.py', 'new/b.py'].map((path) => readFileSync(join(root, path), 'utf8'))).toEqual([
    'a = 3\n',
    'def f(a, b):\n    return a + b\n',
  ]);
  expect([statSync(join(root, 'a.py')).mode & 0o777, lstatSync(join(root, 'same.py')).isSymbolicLink()]).toEqual([
    0o755,
    true,
  ]);
});

it.each([
  [[block('../outside.py')], /outside the repository/],
  [[block('out.py')], /outside the repository/],
  [[block('up/new.py', '')], /outside the repository/],
  [[block('dangling.py', '')], /not a usable path/],
  [[block('.git/hook.py')], /Git's own folder/],
  [[block('.')], /not a file/],
  [[block('a.py/b.py', '')], /not a usable path/],
  [[block('absent.py')], /does not exist/],
  [[block('new\\b.py', '')], /no backslash/],
  [[block('latin.py')], /not UTF-8/],
  [[block('new/b.py', ''), block('locked.py')], /read-only/],
  [[block('b', ''), block('b/c.py', '')], /both a file and a folder/],
  [[block('new.py', '', 'def (\n')], /would not parse/],
])('changes no file if one block is refused (%#)', async (blocks, message) => {
  const { root, state } = repository();
  const before = state();
  await expect(patchFiles(root, [block('a.py'), ...blocks])).rejects.toThrow(message);
  expect(state()).toEqual(before);
});

it('refuses an absolute path outside, and writes nothing on a dry run', async () => {
  const { top, root, state } = repository();
  const before = state();
  await expect(patchFiles(root, [block(join(top, 'outside.py'))])).rejects.toMatchObject({ reason: 'path' });
  expect(await patchFiles(root, [block(join(root, 'a.py'))], { dryRun: true })).toMatchObject([
    { path: 'a.py', text: 'a = 2\n' },
  ]);
  expect(state()).toEqual(before);
});

describe('reading blocks', () => {
  const body = '<<<<<<< SEARCH\na=1\n=======\na=2\n>>>>>>> REPLACE\n';

  it.each([
    `a.py\n${body}`,
    `\uFEFFa.py\n${body}`.replaceAll('\n', '\r\n').trimEnd(),
    `Here is the fix.\n\n### a.py\n\`\`\`python\n${body}\`\`\`\nDone.`,
    `\`\`\`\n**\`a.py\`**\n\n${body.toLowerCase()}\`\`\``,
  ])('finds the block in %j', (answer) => {
    expect(parseBlocks(answer)).toEqual([block('a.py')]);
  });

  const creation = body.replace('a=1\n', '');

  it('creates a file with a space in its name where that is quoted', () => {
    expect(parseBlocks(`\`my notes.md\`:\n${creation}`)).toEqual([block('my notes.md', '')]);
  });

  it('gives a block the path of the one before', () => {
    expect(parseBlocks(`__init__.py\n${body}\n${body}`).map(({ path }) => path)).toEqual([
      '__init__.py',
      '__init__.py',
    ]);
  });

  it.each([
    ['No change is needed.', /no SEARCH\/REPLACE block/],
    [body, /no file path/],
    [`new.py\nHere is its content:\n${creation}`, /reads like prose/],
    [`Create \`new.py\`\n${creation}`, /reads like prose/],
    [`Then:\n${creation}`, /reads like prose/],
    [`a.py\n${body}<<<<<<< SEARCH\nb\n`, /Block 2 has no ">>>>>>> REPLACE"/],
    [`a.py\n${body}a.py\n${body.replace('<<<<<<<', '<<')}`, /line 12/],
    [`a.py\n${body.replace('=======\n', '')}`, /no "======="/],
    [`a.py\n${body.replace('a=2', '=======')}`, /several "======="/],
  ])('refuses %j', (answer, message) => {
    expect(() => parseBlocks(answer)).toThrow(message);
  });
});
