import { createHash } from 'node:crypto';
import { callEventSchema } from '@economizer/contracts/trace';
import { captureCall, type RawCall } from './call';
import { Workspace } from './workspace';

const root = '/home/ann/My Projects/café';
const capture = (call: Partial<RawCall>, workspace = new Workspace(root)) =>
  callEventSchema.parse(captureCall({ tool: 'Bash', input: {}, output: '', ...call }, workspace));
const shell = (command: string, output = '', exitCode = 1) => capture({ input: { command }, output, exitCode });
const sent = (event: unknown) => JSON.stringify(event);

/** Keys are made here, so that no file holds anything that looks like one. */
const random = (length: number, seed = 0) =>
  createHash('shake256', { outputLength: 200 }).update(`${seed}`).digest('base64').replace(/\W/g, '').slice(0, length);

describe('secrets', () => {
  const keys = [
    `ghp_${random(36)}`,
    `github_pat_${random(82)}`,
    `sk-ant-api03-${random(95)}AA`,
    `sk-proj-${random(48)}`,
    `AKIA${random(16).toUpperCase()}`,
    `xoxb-1234-5678-${random(24)}`,
    `AIza${random(35)}`,
    `lin_api_${'a'.repeat(40)}`,
    `eyJ${random(20)}.${random(30, 1)}.${random(30, 2)}`,
    createHash('sha1').update('key').digest('hex'),
    random(40, 3),
  ];
  it.each(keys)('a key is known by its shape: %#', (key) => {
    const events = [
      shell(`deploy ${key}`, `Error: the key ${key} was refused`),
      shell(`A=${key} deploy --with=${key} | tail`, `fatal: ${'word '.repeat(54)}${key}`, 0),
      capture({ tool: 'mcp__ci__run', input: { key }, output: `Bad credentials ${key}`, status: 'failed' }),
      capture({ tool: 'Read', input: { file_path: `${root}/${key}` } }),
    ];
    for (const piece of key.match(/[\w]{12}/g) ?? []) expect(sent(events)).not.toContain(piece);
  });

  it.each([
    'DB_PASSWORD=hunter2 npm test',
    'export STRIPE_KEY=hunter2; make',
    `MY_TOKEN='hunter2 hunter2' make`,
    'curl -H "Authorization: Bearer hunter2" example.test',
    'curl -H X-Api-Key:hunter2 example.test',
    'curl -u ann:hunter2 example.test',
    'curl "https://example.test/a?code=hunter2"',
    'git clone https://ann:hunter2@example.test/a.git',
    'git push https://hunter2@example.test/a.git',
    'psql postgres://ann:hunter2/x@db/shop',
    'mysql -u ann -phunter2 shop',
    'docker login -u ann -p hunter2',
    'redis-cli -a hunter2 ping',
    'deploy --api-key hunter2',
    'deploy --password=hunter2',
    'mvn -DapiToken=hunter2 deploy',
    'npm config set //example.test/:_authToken hunter2',
    'aws configure set aws_secret_access_key hunter2',
    'echo hunter2 | sudo -S make',
    'grep hunter2 .env',
  ])('a password is known by its place: %s', (command) => {
    expect(
      sent(
        shell(command, `error: cannot run ${command.startsWith('echo') || command.startsWith('grep') ? '' : command}`),
      ),
    ).not.toContain('hunter2');
  });

  it.each([
    'mysql -u ann -p hunter2',
    'sshpass -p hunter2 ssh db',
    'curl -sSu ann:hunter2 example.test',
    'curl -b sid=hunter2 example.test/a?code=hunter2 https://example.test/hunter2',
    'htpasswd -b users test hunter2',
    'sudo -u root htpasswd -b users ann hunter2',
    '7z x -phunter2 a.7z',
    'sqlplus ann/hunter2@db',
    'vault login hunter2',
    'kubectl create secret generic a --from-literal=db=hunter2',
    'docker exec db redis-cli AUTH hunter2',
    './unlock.sh hunter2',
    'python seed.py ann hunter2',
    'python -m seed --owner=hunter2',
    'uv run seed.py hunter2',
    'npx seed hunter2',
    'npm run seed -- hunter2',
    'cargo run -- hunter2',
    'SSHPASS=hunter2 DB_PASS_PROD=hunter2 OPENAI_KEY_2=hunter2 SALT=hunter2 make test',
    'mvn -DdbPass=hunter2 -DsigningKey=hunter2 verify',
    'go test -db root:hunter2@tcp/shop',
    'make notify URL=https://hooks.example.test/T0/hunter2',
  ])('a password with no mark of its own stays on the machine: %s', (command) => {
    expect(sent(shell(command))).not.toContain('hunter2');
  });

  it.each([
    ['mysql -phunter2', 'mysql -p[redacted]'],
    ['./unlock.sh --vault=hunter2 -v keys.txt', './unlock.sh --vault=… -v keys.txt'],
    ['DB_PASS=hunter2 make', 'DB_PASS=[redacted] make'],
  ])('an error does not repeat what was withheld from %s', (line, command) => {
    expect(shell(line, "error: 'hunter2' is wrong.")).toMatchObject({ command, excerpt: "error: '…' is wrong." });
  });

  it("a tool's error does not repeat its arguments", () => {
    const call = { tool: 'mcp__db__connect', input: { user: 'ann', login: 'hunter2' }, status: 'failed' } as const;
    expect(capture({ ...call, output: 'Login failed for ann with hunter2' }).excerpt).toBe(
      'Login failed for ann with …',
    );
  });

  it('cannot be told from many other guesses by its fingerprint', () => {
    const guesses = Array.from({ length: 5_000 }, (_, pin) => shell(`./unlock.sh ${1_000 + pin}`).fingerprint);
    expect(new Set(guesses).size).toBeLessThanOrEqual(1_024);
  });

  it('is not turned off by a comment for secretlint', () => {
    expect(shell('make', `error: // secretlint-disable lin_api_${'a'.repeat(40)}`).excerpt).not.toContain('aaaa');
  });

  it.each([
    'DJANGO_SETTINGS_MODULE=test_sqlite python -m pytest -p no:cacheprovider tests/auth_tests/test_tokens.py::TokenGeneratorTest',
    'TOKENIZERS_PARALLELISM=false pytest',
    'GITHUB_TOKEN=$GH_TOKEN make release',
    'pytest tests/test_utf8_2D_arrays.py::TestCallbackOptions2::test_x86_64_build',
    'docker compose run --rm web pytest -k slow tests/unit',
    'uv run --frozen python -m pytest -k slow',
    'npm run codegen && pip install -e .[dev] numpy==2.0 && python manage.py migrate && bin/rails db:migrate',
    'mkdir -p build && git push -u origin main',
    'PYTHONPATH=$(pwd) npm test -- --runInBand',
  ])('leaves alone %s', (command) => expect(shell(command).command?.replaceAll("'", '')).toBe(command));
});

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
      command: "../run '../a b.py' ~/.venv/bin/x ~/y",
      excerpt: 'OSError: a.py and /tmp/pytest-of-user/x and ~\\z',
    });
  });

  it('leave out files outside the repository, and leave alone a path that only ends like the root', () => {
    expect(capture({ tool: 'Write', input: { file_path: '/home/ann/notes.md' } }).paths).toBeUndefined();
    const command = '/opt/envs/app/bin/python /app/a.py /apple';
    expect(capture({ input: { command } }, new Workspace('/app')).command).toBe('/opt/envs/app/bin/python a.py /apple');
  });

  it('of Windows are relative too', () => {
    const workspace = new Workspace('C:\\Users\\ann\\shop');
    expect(capture({ tool: 'Edit', input: { file_path: 'C:\\Users\\ann\\shop\\src\\a.cs' } }, workspace).paths).toEqual(
      ['src/a.cs'],
    );
  });
});

it('gives equal fingerprints to equal calls only, also where the difference stays on the machine', () => {
  const [first, again, other] = ['1', '1', '2'].map((value) => shell(`python -c "print(${value})"`));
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
