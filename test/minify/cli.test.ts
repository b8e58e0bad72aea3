import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { economizer, economizerJson, projectRoot } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { sample, samples } from './samples';

function folder() {
  const cwd = scratchFolder();
  cpSync(join(__dirname, 'fixtures'), join(cwd, 'src'), { recursive: true });
  return cwd;
}

it('prints a view, takes a patch against it at the same level, and refuses one that it cannot place', async () => {
  const cwd = folder();
  const { stdout: view } = await economizer(['minify', 'src/sample.py', '--level', 'max'], { cwd });
  const line = view.split('\n').find((each) => each.endsWith('+=1'))!;
  const block = (search: string) => `src/sample.py\n<<<<<<< SEARCH\n${search}\n=======\n${search}0\n>>>>>>> REPLACE\n`;
  const saved = () => readFileSync(join(cwd, 'src/sample.py'), 'utf8');

  const refused = await economizer(['patch', '--level', 'max'], { cwd, input: block(line) + block('absent=1') });
  expect([refused.code, saved()]).toEqual([1, sample('.py').text]);
  expect(refused.stderr).toContain('src/sample.py, block 2: SEARCH was not found');

  const { code, stdout } = await economizer(['patch', '--level', 'max'], { cwd, input: block(line) });
  expect([code, saved()]).toEqual([0, sample('.py').text.replace('count += 1', 'count += 10')]);
  execFileSync('git', ['apply', '--reverse'], { cwd, input: stdout });
  expect(saved()).toBe(sample('.py').text);
});

it('passes another language through with a note, and names the fix for bad arguments', async () => {
  const cwd = folder();
  writeFileSync(join(cwd, 'a.txt'), 'a  =  1\r\n');
  const runs = await Promise.all(
    [['a.txt'], ['absent.py'], ['src', '--level', 'most'], ['src', '--out', 'src']].map((args) =>
      economizer(['minify', ...args], { cwd }),
    ),
  );
  expect(runs.map(({ code, stdout }) => [code, stdout])).toEqual([
    [0, 'a  =  1\r\n'],
    [1, ''],
    [1, ''],
    [1, ''],
  ]);
  expect(runs.map(({ stderr }) => stderr).join('')).toMatch(
    /Unchanged[^]*no file or folder[^]*lossless, comments[^]*not empty/,
  );
});

it("writes a folder's files from several threads, and reports each transform's tokens", async () => {
  const cwd = folder();
  for (let copy = 0; copy < 7; copy++)
    cpSync(join(__dirname, 'fixtures'), join(cwd, 'src', `copy ${copy}`), { recursive: true });
  const [whole, one] = await Promise.all([
    economizerJson(['minify', 'src', '--transforms', 'comments,Blank-Lines', '--out', 'small'], { cwd }),
    economizerJson(['minify', 'src/sample.go', '--transforms', 'comments,blank-lines'], { cwd }),
  ]);
  expect(whole.files).toHaveLength(samples.length * 8);
  expect(whole.files.find(({ path }: any) => path === 'sample.go').tokens).toEqual(one.tokens);
  expect(whole.tokens.transforms.map(({ transform }: any) => transform)).toEqual(['blank-lines', 'comments']);
  expect(readFileSync(join(cwd, 'small/copy 6/sample.go'), 'utf8')).toBe(one.text);
  expect(readdirSync(join(cwd, 'small/copy 0'))).toHaveLength(samples.length);
});

it("gives a folder's size in characters, and its tokens on request", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'a.py'), 'a = 1  # one\n');
  const [plain, counted] = await Promise.all(
    [[], ['--report']].map((args) => economizer(['minify', '.', ...args], { cwd })),
  );
  expect(plain.stdout).toMatch(/^1 source file: 13 characters before, 4 after/);
  expect(counted.stdout).toMatch(/^comments +\d[^]*8 tokens before, 4 after/m);
});

it('is a typed library for CommonJS and ES modules', () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(projectRoot, join(cwd, 'node_modules/economizer'));
  const use = `
    const file = { path: 'a.py', text: 'a = 1  # one\\n' };
    Promise.all([minify(file), patch(file, [{ search: 'a=1', replace: 'a=2' }]), patch(file, [{ search: 'b', replace: '' }]).catch((error) => error instanceof Refusal)])
      .then(([view, patched, refused]) => console.log(JSON.stringify([view.text, patched.text, refused])));`;
  writeFileSync(join(cwd, 'a.cjs'), `const { minify, patch, Refusal } = require('economizer/minify');${use}`);
  writeFileSync(join(cwd, 'a.mjs'), `import { minify, patch, Refusal } from 'economizer/minify';${use}`);
  const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });

  for (const script of ['a.cjs', 'a.mjs']) expect(JSON.parse(node(script))).toEqual(['a=1\n', 'a = 2  # one\n', true]);
  const checks = [
    '--noEmit',
    '--strict',
    '--checkJs',
    '--allowJs',
    '--module',
    'node16',
    '--skipDefaultLibCheck',
    '--lib',
    'es2022,dom',
  ];
  expect(node(require.resolve('typescript/bin/tsc'), ...checks, 'a.mjs')).toBe('');
});
