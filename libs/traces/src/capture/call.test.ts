import { capture, root, sent, shell } from '../../../../test/harness/capture';
import { captureCall } from './call';
import { Workspace } from './workspace';

describe('source code', () => {
  const code = 'total = planted_rate(order) * 3';
  it.each([
    ['cat', 'cat a.py && false', `${code}\nplanted words of a comment\nError: planted text`],
    ['a read beside a failing command', 'cat a.py; python b.py', `ValueError: planted text\n${code}`],
    ['a search', 'grep -rn "planted_rate" . | head', `a.py:3:${code}`],
    ['a heredoc', `cat <<'EOF' > a.py\n${code}\nplanted\nEOF`, ''],
    ['an unfinished heredoc', `python - <<EOF\nplanted\n${code}`, ''],
    ['a here-string', 'python <<< planted', ''],
    ['echo', 'echo planted >> a.py; printf planted', ''],
    ['a patch', `git apply <<EOF\n--- a\n+++ b\n+${code}\nEOF`, 'error: patch failed: a.py:3'],
    ['python -c', `python -c "${code}"; node -e planted`, ''],
    ['an unclosed quote', `python -c "import planted\nplanted x`, `bash: -c: line 2: \`${code}'`],
    ['a nested shell', `bash -lc "python -c '${code}'"`, ''],
    ['a substitution', `run $(python -c '${code}') \`echo planted\``, ''],
    ['sed', 'sed -i s/planted/x/ a.py; sed -e 1d -e s/planted/x/ a.py; sed --expression=s/planted// a', ''],
    ['awk and perl', `awk /planted/ a.py; perl -pi -e s/planted/x/ a.py`, ''],
    [
      'a command inside another',
      'sudo sed -i s/planted/x/ a; find . -exec grep planted {} +; uv run python -c planted',
      '',
    ],
    [
      'xargs and containers',
      'ls | xargs -n 1 sed -i s/planted/x/; docker exec web grep planted a; ssh a "cat planted a.py"',
      '',
    ],
    ['git', 'git grep planted; git log -S planted; git log -Gplanted; git commit -am planted', ''],
    [
      'a pattern after options',
      'awk -F , /planted/ a; rg --color never planted; grep -eplanted a; sed -i .bak s/planted// a',
      '',
    ],
    [
      'inline code',
      'node -p planted; python3 -Bc planted; python -cplanted; sd planted x a.py; Set-Content a planted',
      '',
    ],
    ['a read in a container', 'docker exec web cat a | head', 'error: planted words'],
    ['a stash', 'git -c a=b stash show -p | head', 'error: planted words'],
    ["a script's print", 'python show.py', 'some planted words'],
    ['a call', 'python show.py', 'error: total(planted, 3)'],
    ['a comment', `make # ${code}`, ''],
    ['a message', 'git commit -m "Use planted rates in src/a.py"', ''],
    [
      'a traceback',
      'python a.py',
      `Traceback (most recent call last):\n  File "a.py", line 3\n    ${code}\n    raise Error("planted")\nTypeError: bad`,
    ],
    [
      'pytest',
      'pytest',
      `>       assert planted(1)\nE       AssertionError: assert planted(1) == 2\n    ValueError: planted doc\nFAILED a.py::t - assert planted`,
    ],
    ['a compiler', 'gcc a.c', `a.c:3:1: error: expected ';' before '}' token\n    3 | int planted = 1\n      | ^`],
    [
      'rustc',
      'cargo test',
      "error[E0308]: mismatched types\n3 |     let planted = 1;\nthread 'a' panicked at 'assertion failed: planted > 0'",
    ],
    ['node', 'node a.js', `/x/a.js:3\nthrow new Error(planted)\n^\nconst planted = 1;\nplanted the\tline;`],
    ['a line above a caret', 'node a.js', '/x/a.js:1\nerror: planted,\n^^^^^\n\nSyntaxError: Unexpected token'],
    ['a literal', 'pytest', "AssertionError: Lists differ: ['planted', 'b'] != []"],
    ['a quoted expression', 'make', `SyntaxError: cannot parse "${code}"`],
  ])('stays on the machine: %s', (_, command, output) => expect(sent(shell(command, output))).not.toContain('planted'));

  it.each(['echo planted words > a.py', 'sed -i s/planted/x/ a.py', 'grep -r "a" planted\\( .'])(
    'stays on the machine when a refusal quotes %s',
    (command) => {
      const output = `Permission to use Bash with command ${command} has been denied.`;
      expect(capture({ input: { command }, output, status: 'refused' }).excerpt).toBe(
        `Permission to use Bash with command ${command.split(' ')[0]} …`,
      );
    },
  );

  it("stays on the machine when it is a tool's input or output", () => {
    const patch = `*** Begin Patch\n*** Update File: src/a.py\n+${code}\n*** End Patch`;
    const events = [
      capture({ tool: 'Read', input: { file_path: `${root}/src/a.py` }, output: code }),
      capture({
        tool: 'Edit',
        input: { file_path: 'src/a.py', old_string: code },
        output: `Not found.\nString: ${code}`,
        status: 'failed',
      }),
      capture({ tool: 'apply_patch', input: patch }),
      capture({ tool: 'shell', input: { command: ['apply_patch', patch] } }),
    ];
    expect(sent(events)).not.toContain('planted');
    expect(events.map(({ kind, paths }) => `${kind} ${paths}`)).toEqual(
      ['read', 'edit', 'edit', 'edit'].map((kind) => `${kind} src/a.py`),
    );
  });
});

describe('paths', () => {
  it('are relative to the root, with no home folder named', () => {
    const event = capture({
      input: { command: `"${root}/run" "${root}/a b.py" /home/ann/.venv/bin/x /Users/bob/y`, workdir: `${root}/web` },
      output: `OSError: ${root}/a.py and /tmp/pytest-of-ann/x and C:\\Users\\ann\\z`,
      exitCode: 1,
    });
    expect(event).toMatchObject({
      folder: 'web',
      command: '../run ../….py ~/.venv/bin/x ~/y',
      excerpt: 'OSError: a.py and /tmp/…/x and ~\\z',
    });
  });

  it('leave out files outside the repository, and leave alone a path that only ends like the root', () => {
    expect(capture({ tool: 'Write', input: { file_path: '/home/ann/notes.md' } }).paths).toBeUndefined();
    const command = '/opt/envs/app/bin/python /app/a.py /apps';
    expect(capture({ input: { command } }, new Workspace('/app')).command).toBe('/opt/envs/app/bin/python a.py /apps');
  });

  it('of Windows are relative too', () => {
    const workspace = new Workspace('C:\\Users\\ann\\shop');
    expect(capture({ tool: 'Edit', input: { file_path: 'C:\\Users\\ann\\shop\\src\\a.cs' } }, workspace).paths).toEqual(
      ['src/a.cs'],
    );
  });
});

it('gives equal fingerprints to equal calls only, also where the difference stays on the machine', () => {
  const workspace = new Workspace(root);
  const [first, again, other] = ['1', '1', '2'].map((value) =>
    capture({ input: `python -c "print(${value})"` }, workspace),
  );
  expect([first?.command, first?.fingerprint]).toEqual([other?.command, again?.fingerprint]);
  expect(first?.fingerprint).not.toBe(other?.fingerprint);
});

it.each(['(', '$(', 'a ', 'cd a;', '"', 'a=', '{ ', '`', 'a|', '://', 'if '])(
  'stays within the limits for a flood of %j',
  (piece) => {
    const flood = piece.repeat(100_000);
    expect(sent(shell(flood, `Error: ${flood}`)).length).toBeLessThan(4_000);
  },
);

it('keeps a relative folder relative where the transcript does not say where the agent ran', () => {
  const captured = (command: string) => captureCall({ tool: 'Bash', input: { command }, output: '' }, new Workspace());
  expect(captured('cd web && npm test').command).toBe('cd web && npm test');
  expect(captured('cd /web && npm test').command).toBe('cd /web && npm test');
});
