import type { CallEvent } from '@economizer/contracts/trace';
import { edit, fails, missing, ok, refused, Repository } from '../../../../test/skills/tasks';

const learnedFrom = (calls: CallEvent[]) => new Repository().run(calls, {}, 3).served();

describe('the miner', () => {
  it.each<[string, CallEvent[]]>([
    [
      '`rg` is not available here; use `grep` instead.',
      [missing('rg -n total src'), ok('ls'), ok('grep -rn total src')],
    ],
    [
      '`fd` is not available here; use `find` instead.',
      [fails('fd cart | head', 'zsh:1: command not found: fd'), ok('find . -name cart')],
    ],
    ['`python` is not available here; use `python3` instead.', [missing('python -m venv x'), ok('python3 -m venv x')]],
    [
      '`python` is not available here; use `python3` instead.',
      [edit('try.py'), missing('python try.py'), ok('python3 try.py')],
    ],
    [
      '`gradle` is not available here; run tests with `./gradlew test` instead.',
      [fails('gradle test', 'sh: 1: gradle: not found'), ok('./gradlew test')],
    ],
    [
      '`pytest` is not available here; run tests with `make test` instead.',
      [missing('pytest -q'), ok('cat Makefile'), ok('make test')],
    ],
    [
      '`pytest` is not available here; run tests with `scripts/ci.sh` instead.',
      [missing('pytest'), ok('./scripts/ci.sh')],
    ],
    ['`npm` is not available here; run tests with `pnpm test` instead.', [missing('npm test'), ok('pnpm test')]],
    [
      '`pytest` is not available here; run tests with `python -m unittest` instead.',
      [fails('python -m pytest t', '/usr/bin/python: No module named pytest'), ok('python -m unittest t')],
    ],
    [
      '`rspec` does not work here; run it as `bundle exec rspec`.',
      [missing('rspec spec/a.rb'), ok('bundle exec rspec spec/a.rb')],
    ],
    ['`tsc` does not work here; run it as `node_modules/.bin/tsc`.', [missing('tsc'), ok('./node_modules/.bin/tsc')]],
    [
      '`./run.sh` does not work here; run it as `bash ./run.sh`.',
      [fails('./run.sh', 'bash: ./run.sh: Permission denied'), ok('bash ./run.sh')],
    ],
    [
      '`npm test` is not available here; run tests with `npm run test:unit` instead.',
      [fails('npm test', 'npm error Missing script: "test"'), ok('npm run test:unit')],
    ],
    [
      '`make test` is not available here; run tests with `make check` instead.',
      [fails('make test', "make: *** No rule to make target 'test'.  Stop."), ok('make check')],
    ],
    [
      '`jq` is not available here; use `python3 -m json.tool` instead.',
      [missing('jq . a.json'), ok('python3 -m json.tool a.json')],
    ],
    [
      '`protoc` is not available here; use `tools/generate` instead.',
      [missing('protoc api.proto'), ok('tools/generate')],
    ],
    [
      '`docker-compose` is not available here; use `docker compose` instead.',
      [missing('docker-compose up'), ok('docker compose up')],
    ],
    [
      '`mix test` fails here unless it is run with `MIX_ENV=ci` set.',
      [fails('mix test', 'error: no database'), ok('export MIX_ENV=ci && mix test')],
    ],
    [
      '`cargo test` fails in the top folder; run it in `engine`.',
      [fails('cargo test', 'error: could not find `Cargo.toml`'), ok('cd engine && cargo test')],
    ],
    [
      '`git` fails in the top folder; run it in `app`.',
      [fails('git status', 'fatal: not a git repository'), ok('git -C app status')],
    ],
    [
      '`go test` fails here unless it is given `-tags sqlite`.',
      [fails('go test ./...', 'error: build constraints exclude all Go files'), ok('go test -tags sqlite ./...')],
    ],
    [
      '`mvn verify` fails here unless it is given `--offline`.',
      [fails('mvn verify', '[ERROR] Cannot resolve'), ok('mvn verify --offline')],
    ],
    [
      '`pytest` does not accept `--timeout` here; leave it out.',
      [fails('pytest --timeout=5', 'pytest: error: unrecognized arguments: --timeout=5'), ok('pytest')],
    ],
    [
      '`npm test` fails here until `make protos` has been run.',
      [fails('npm test', 'Error: no stubs'), ok('make protos'), ok('npm test')],
    ],
    [
      'Your harness refuses calls that break this rule of its own, so keep it from the start: "Send one command at a time."',
      [refused('Send one command at a time, got 3 commands.')],
    ],
  ])('learns: %s', (text, calls) => {
    expect(learnedFrom(calls)).toEqual([text]);
  });

  it.each<[string, CallEvent[]]>([
    ['a test that passes after an edit', [fails('jest', 'Error: wrong sum'), edit('sum.js'), ok('jest --runInBand')]],
    ['a test that passes once the change is stashed', [fails('jest', 'Error: wrong sum'), ok('git stash'), ok('jest')]],
    ['a narrower selection of tests', [fails('pytest t', 'AssertionError'), ok('pytest t -k easy')]],
    ['a retry', [fails('jest', 'Error: flaky'), ok('jest')]],
    ["the task's own script", [edit('try.js'), fails('node try.js', 'Error: no'), ok('DEBUG=1 node try.js')]],
    ['a file that is not there', [fails('cat NOTES', 'cat: NOTES: No such file or directory'), ok('head README')]],
    ['a failing test, then a linter', [fails('jest', 'Error: wrong sum'), ok('eslint .')]],
    ['a failing suite, then another target', [fails('make e2e', 'error: refused'), ok('make services')]],
    ["a person's denial", [refused("The user doesn't want to proceed with this tool use.")]],
  ])('learns nothing from %s', (_, calls) => {
    expect(learnedFrom(calls)).toEqual([]);
  });

  it('does not take the next thing that the agent did for the remedy', () => {
    expect(learnedFrom([missing('black app.py'), ok('pytest app.py')])).toEqual([
      '`black` is not available here; do not try it.',
    ]);
    expect(learnedFrom([missing('hyperfine'), ok('git commit')])).toEqual([
      '`hyperfine` is not available here; do not try it.',
    ]);
  });

  it('looks past the commands with which the agent searched for the remedy, and no further', () => {
    const search = ['pip list', 'which python', 'conda env list', 'ls bin', 'make help'].map(ok);
    expect(learnedFrom([missing('pytest'), ...search, ok('bin/check'), ok('npm test')])).toEqual([
      '`pytest` is not available here; run tests with `bin/check` instead.',
    ]);
  });

  it('takes every spelling of a missing tool, and of its remedy, as one fact', () => {
    const repository = new Repository()
      .run([missing('pytest a'), ok('bin/check a')])
      .run([fails('/usr/bin/python3 -m pytest b', '/usr/bin/python3: No module named pytest'), ok('./bin/check b')])
      .run([fails('python -m pytest c | tail', 'python: No module named pytest'), ok('python bin/check c')]);
    expect(repository.served()).toEqual(['`pytest` is not available here; run tests with `bin/check` instead.']);
  });

  it('remembers a failure that recurs only after many other tasks', () => {
    const repository = new Repository();
    for (let round = 0; round < 3; round++) repository.run([ok('ls')], {}, 30).run([missing('jq .')]);
    expect(repository.served()).toEqual(['`jq` is not available here; do not try it.']);
  });
});
