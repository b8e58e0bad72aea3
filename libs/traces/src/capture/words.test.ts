import { createHash } from 'node:crypto';
import { capture, root, sent, shell } from '../../../../test/harness/capture';
import { stepOf } from '../digest/step';
import { Workspace } from './workspace';

/** Keys are made here, so that no file holds anything that looks like one. */
const random = (length: number, seed = 0) =>
  createHash('shake256', { outputLength: 200 }).update(`${seed}`).digest('base64').replace(/\W/g, '').slice(0, length);

describe('secrets', () => {
  it('withholds a password that looks like a flag or a setting, and keeps a known flag in its place', () => {
    const commands = ['npm login --password -Xyzq', 'npm login --token WINTER=sky', 'pip install --user --upgrade pip'];
    expect(commands.map((command) => shell(command).command)).toEqual([
      'npm login --password …',
      'npm login --token …',
      'pip install --user --upgrade pip',
    ]);
  });

  it("withholds a database's role, even one that is an ordinary word", () => {
    expect(shell('psql', 'FATAL: role "mark" does not exist').excerpt).toBe('FATAL: role "…" does not exist');
  });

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
  it.each(keys)('a key stays on the machine: %#', (key) => {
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
    'deploy --password --hunter2',
    'poetry publish -u ann -p --hunter2',
    'docker login -u ann -p hunter2',
    'redis-cli -a hunter2 ping',
    'deploy --api-key hunter2',
    'deploy --password=hunter2',
    'mvn -DapiToken=hunter2 deploy',
    'npm config set //example.test/:_authToken hunter2',
    'aws configure set aws_secret_access_key hunter2',
    'echo hunter2 | sudo -S make',
    'grep hunter2 .env',
  ])('a password stays on the machine: %s', (command) => {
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
    'pytest --login hunter2 --db=hunter2 -khunter2',
    './run_tests.sh ann hunter2',
    'python tests/runtests.py hunter2',
    'make test DB=hunter2 ADMIN=Summer-hunter2',
    'DB=hunter2 MAVEN_OPTS="-Xmx512m -Ddb=hunter2" mvn -Ddb=hunter2 verify',
    'export LOGIN=ann@hunter2; go test ./... -args -db hunter2',
    'npm test -- hunter2; npm run seed hunter2; just deploy hunter2',
    'docker run -e DB=hunter2 web pytest',
    'bazel test --test_env=DB=hunter2 //...',
  ])('a password with no mark of its own stays on the machine: %s', (command) => {
    expect(sent(shell(command))).not.toContain('hunter2');
  });

  it.each([
    ['mysql -phunter2', 'mysql -p…'],
    ['./start.sh --vault=hunter2 -v data.txt', './start.sh --vault=… -v data.txt'],
    ['DB_PASS=hunter2 make', 'DB_PASS=… make'],
  ])('an error does not repeat what was withheld from %s', (line, command) => {
    expect(shell(line, "error: 'hunter2' is wrong.")).toMatchObject({ command, excerpt: "error: '…' is wrong." });
  });

  it.each(['p@ssword', 'pa$$word', 'Summer-2024', 'test1234', '12345678', 'Tr0ub4dor', 'top_s3cret'])(
    'a test is not sent with %s',
    (password) => expect(shell(`A='${password}' pytest --db '${password}'`).command).toBe('A=… pytest --db …'),
  );

  it.each([
    ["KeyError: 'swordfish'", "KeyError: '…'"],
    [`AssertionError: 'swordfish' != "Annabel"`, 'AssertionError: … != …'],
    ["error: invalid value 'swordfish' for argument '--mode'", "error: invalid value '…' for argument '--mode'"],
    ["ERROR 1045: Access denied for user 'annabel'@'db1.corp'", "ERROR 1045: Access denied for user '…'"],
    ["LookupError: name 'ann@example.test' is taken", "LookupError: name '…' is taken"],
    ['Error: ann@example.test cannot pay with 4111111111111111.', 'Error: … cannot …'],
    ['fatal: login failed with hunter2', 'fatal: login failed with …'],
  ])('an error does not pass on its values: %s', (error, excerpt) => {
    expect(shell('make', error).excerpt).toBe(excerpt);
    expect(capture({ tool: 'mcp__db__query', output: error, status: 'failed' }).excerpt).toBe(excerpt);
  });

  it.each([
    "ModuleNotFoundError: No module named 'psycopg2'",
    'npm error Missing script: "verify"',
    "make: *** No rule to make target 'verify'.  Stop.",
    "FileNotFoundError: [Errno 2] No such file or directory: 'reports'",
    "KeyError: 'DATABASE_URL'",
    "AttributeError: 'NoneType' object has no attribute 'total'",
    "psycopg2.OperationalError: 'nightly' cannot reach 127.0.0.1:5432",
    "src/a.ts:3:1: error TS2304: Cannot find name 'total'.",
  ])('an error keeps its names: %s', (error) => expect(shell('make nightly', error).excerpt).toBe(error));

  it("a tool's error does not repeat its arguments", () => {
    const call = { tool: 'mcp__db__connect', input: { user: 'ann', login: 'hunter2' }, status: 'failed' } as const;
    expect(capture({ ...call, output: 'Login failed for ann with hunter2' }).excerpt).toBe('Login failed for … with …');
  });

  it('give no way to test a guess: events differ by four bits of an error at most', () => {
    const guesses = Array.from({ length: 500 }, (_, seed) => random(12, seed).replace(/\d/g, 'x'));
    const distinct = (eventOf: (guess: string) => unknown) =>
      new Set(guesses.map((guess) => sent(eventOf(guess)))).size;
    expect(distinct((guess) => shell(`./unlock.sh ${guess}`, `error: ${guess} is wrong`))).toBe(1);
    expect(distinct((guess) => capture({ tool: 'Write', input: { content: guess } }))).toBe(1);
    expect(distinct((guess) => shell('make', `error: ${guess}7 is wrong`))).toBe(1);
    expect(distinct((guess) => shell('make', `error: no such table: ${guess}`))).toBe(16);
  });

  it('let equal failures match between machines, and most others not', () => {
    const signatureAt = (folder: string, table: string) => {
      const output = `${folder}/a.py:3: error: no such table: ${table}`;
      return stepOf(capture({ input: 'make', output, exitCode: 1 }, new Workspace(folder)), 0).signature;
    };
    expect(signatureAt('/home/ann/shop', 'herons')).toBe(signatureAt('/runner/work', 'herons'));
    expect(signatureAt('/home/ann/shop', 'herons')).not.toBe(signatureAt('/home/ann/shop', 'otters'));
  });

  it.each([
    ['PGPASSWORD=test DB_HOST=db-prod make', 'PGPASSWORD=… DB_HOST=… make'],
    ['mysql -u dev -ptest; sshpass -p test ssh build-server', 'mysql -u dev -p…; sshpass -p … ssh …'],
    ['cargo login test; uv publish -u dev -p test', 'cargo login …; uv publish -u dev -p …'],
    ['git push origin fix-login feature/cache', 'git push origin … …'],
    ['make api.internal db.test 10.0.0.1 dev@local', 'make … … … …'],
    ['./run.sh 4821 --dial 415 555 013', './run.sh … --dial … … …'],
  ])('a login, host, branch or number of harmless words is withheld: %s', (line, command) =>
    expect(shell(line).command).toBe(command),
  );

  it.each([
    'DJANGO_SETTINGS_MODULE=test_sqlite python -m pytest -p no:cacheprovider tests/auth_tests/test_tokens.py::TokenGeneratorTest',
    'TOKENIZERS_PARALLELISM=false pytest',
    'GITHUB_TOKEN=$GH_TOKEN make release',
    'pytest tests/test_utf8_arrays.py::TestCallbackOptions::test_build',
    'docker compose run --rm web pytest -k slow tests/unit',
    'uv run --frozen python -m pytest -k slow',
    'npm run codegen && pip install -e .[dev] numpy==2.0 && python manage.py migrate && bin/rails db:migrate',
    'mkdir -p build && git push -u origin main',
    'PYTHONPATH=$(pwd) npm test -- --runInBand',
    'LANG=en_US.UTF-8 PYTHONPATH=$PYTHONPATH:. GOARCH=arm64 tox -e py311-django42 -- --settings=test_sqlite3',
    'NODE_OPTIONS=--max-old-space-size=4096 npm run build:es2020 -- --port 27017 --filter web packages/ui',
    'go test -timeout 120s -run TestHttp -tags e2e ./... && mvn -Xmx512m -Dtest=ParserTest#adds test',
    'make -j16 CXXFLAGS=-std=c++17 ARCH=x86_64 && ruff check --select PLR0913,E501 && pytest -k test_sha512',
  ])('leaves alone %s', (command) => expect(shell(command).command?.replaceAll("'", '')).toBe(command));
});
