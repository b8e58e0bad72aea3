import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capture, checkoutWith } from '../../../../test/harness/capture';
import { namesInManifest } from './manifests';
import { Workspace } from './workspace';

const runIn =
  (workspace: Workspace) =>
  (command: string, output = '', exitCode = 0) =>
    capture({ input: { command }, output, exitCode }, workspace);

describe('with a checkout', () => {
  let root: string;
  beforeAll(() => {
    root = checkoutWith({
      'package.json': '\uFEFF{"scripts":{"walrus:gate":"deploy --to marmalade"},"dependencies":{"@zoo/otter":"1"}}',
      Makefile: 'LOGIN := pelican\r\nheron: \r\n\tsend pelican\r\n',
      'aviary/settings.py': '',
      'aviary/crème brûlée.md': '',
    });
    writeFileSync(join(root, 'aviary/mara-quill.csv'), '');
    writeFileSync(join(root, 'justfile'), 'badger:\n');
  });

  it.each([
    'npm run walrus:gate',
    'npm install @zoo/otter',
    'make heron',
    'cd aviary && pytest --ds=aviary.settings',
    "cat 'aviary/crème brûlée.md'",
  ])('sends the tracked names of %s', (command) => expect(runIn(new Workspace(root))(command).command).toBe(command));

  it("withholds a manifest's values, an untracked manifest's names, and a file that is only there", () => {
    const workspace = new Workspace(root);
    expect(runIn(workspace)('make marmalade pelican badger').command).toBe('make … … …');
    expect(runIn(workspace)('cat aviary/mara-quill.csv').command).toBe('cat aviary/….csv');
    expect(capture({ tool: 'Read', input: { path: 'aviary/mara-quill.csv' } }, workspace).paths).toEqual([
      'aviary/….csv',
    ]);
  });

  it('sends a tracked name in an error, unless it is given as a password', () => {
    const run = runIn(new Workspace(root));
    expect(run('node a.js', "Error: Cannot find module '@zoo/otter'", 1).excerpt).toContain("'@zoo/otter'");
    expect(run('DB_PASSWORD=aviary make', 'error: aviary is wrong', 1)).toMatchObject({
      command: 'DB_PASSWORD=… make',
      excerpt: 'error: … is wrong',
    });
  });
});

describe('with none', () => {
  it('sends a path once the transcript has shown it to exist', () => {
    const workspace = new Workspace('/gone');
    const run = runIn(workspace);
    expect(run('mypy aviary/heron.py').command).toBe('mypy ….py');
    capture({ tool: 'Read', input: { path: '/gone/aviary/heron.py' } }, workspace);
    expect(run('mypy aviary/heron.py').command).toBe('mypy aviary/heron.py');
    expect(run('cd zoo && ./otter && cat walrus.md').command).toBe('cd zoo && ./otter && cat walrus.md');
  });

  it.each([
    ['cat heron.md', 'Permission denied', 1],
    ['cat heron.md | head', 'cat: heron.md: No such file or directory', 0],
    ['cat heron.md 2>/dev/null; ls', 'a', 0],
    ['true || cat heron.md', '', 0],
    ['cat /srv/heron.md ../heron.md C:/heron/a.md', 'text', 0],
    ['grep heron.md', 'text', 0],
    ['rg -A 3 heron.md; mypy heron.md', 'text', 0],
  ])('%s shows nothing of the kind', (command, output, exitCode) =>
    expect(JSON.stringify(runIn(new Workspace('/gone'))(command, output, exitCode))).not.toContain('heron'),
  );
});

it.each([
  [
    'pyproject.toml',
    '[project]\nname = "a"\nauthors = ["no"]\ndependencies = [\n  "b[x]>=1",\n  "c",\n]\n[project.scripts]\nd = "no"\n[tool.x]\nno = 1',
  ],
  ['Cargo.toml', '[package]\nname = "a"\n[dependencies]\nb = { git = "no" }\nc = "1"\n[features]\nd = ["no"]'],
  ['compose.yaml', 'services:\n  a:\n    environment:\n      no: no\n\n  b:\n  c:\n  d:\nsecrets:\n  no:\n'],
  ['Makefile', 'no = no\nno := no\na b: no\n\tno: no\nc:\nd::\n'],
  ['justfile', 'no := "no"\na:\n@b no:\n  no\nc: no\nd:'],
  ['requirements-dev.txt', 'a\nb==1\n--index-url https://no\nhttps://no/no\nc[x]\nd>1 # no'],
  ['go.mod', 'module no.test/a\nrequire no.test/b v1\nrequire (\n\tno.test/c v1\n\tno.test/d v1\n)'],
  ['Gemfile', `source "no"\ngem "a"\ngem 'b', git: "no"\n  gem "c"\ngem "d"`],
  ['pom.xml', '<artifactId>a</artifactId><module>b</module><url>no</url><module>c</module><profile>\n<id>d</id>'],
])('%s gives its names and none of its values', (file, content) =>
  expect(namesInManifest(file, content).sort()).toEqual(['a', 'b', 'c', 'd']),
);
