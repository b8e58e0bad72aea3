import type { CallEvent } from '@economizer/contracts/trace';
import { edit, fails, missing, ok, refused, Repository } from '../../../../test/skills/tasks';

const learnedFrom = (calls: CallEvent[]) => new Repository().run(calls, {}, 3).served();

describe('the miner', () => {
  it('does not steer an agent away from a check that tasks install and then run', () => {
    expect(learnedFrom([missing('mypy src'), ok('pip install mypy'), ok('mypy src')])).toEqual([
      '`mypy` is not installed here.',
    ]);
  });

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
      '`make test` is not available here; run tests with `make check` instead.',
      [fails('make -j8 test', "make: *** No rule to make target 'test'.  Stop."), ok('make -j 4 check')],
    ],
    [
      '`gradle` is not available here; run tests with `./gradlew :app:test` instead.',
      [missing('gradle :app:test'), ok('./gradlew --offline :app:test')],
    ],
    [
      '`cargo nextest` is not available here; run tests with `cargo test` instead.',
      [fails('cargo nextest run', 'error: no such command: `nextest`'), ok('cargo test')],
    ],
    [
      '`yarn test` is not available here; run tests with `yarn unit` instead.',
      [fails('yarn test', 'error Command "test" not found.'), ok('yarn unit')],
    ],
    ['`jest` does not work here; run it as `npx jest`.', [missing('jest'), ok('npx --no-install jest')]],
    [
      '`pytest` is not available here; run tests with `bin/check` instead.',
      [fails('python -W ignore -m pytest a', 'python: No module named pytest'), ok('python -u bin/check a')],
    ],
    [
      '`npm test` fails in the top folder; run it in `web`.',
      [fails('npm test', 'npm error code ENOENT'), edit('a.js'), ok('npm --prefix web test')],
    ],
    [
      '`cargo test` fails here unless it is given `+nightly`.',
      [fails('cargo test', 'error[E0554]: unstable'), ok('cargo +nightly test')],
    ],
    [
      '`make test` fails here unless it is given `CC=clang`.',
      [fails('make test', 'make: *** [a.o] Error 127'), ok('make test CC=clang')],
    ],
    [
      '`npm test` fails here unless it is run with `TZ=UTC` set.',
      [fails('npm test', 'AssertionError'), ok('TZ=UTC npm test')],
    ],
    [
      '`npm test` fails here unless it is run with `APP_ENV=test` set.',
      [fails('npm test', 'Error: APP_ENV is not set'), edit('a.js'), ok('APP_ENV=test npm test')],
    ],
    [
      '`go test` fails here unless it is given `-tags sqlite`.',
      [
        fails('go test', 'error: no driver'),
        fails('go test -tags sqlite', '--- FAIL: TestSum'),
        edit('sum.go'),
        ok('go test -tags sqlite'),
      ],
    ],
    [
      '`pytest` fails here until `source .venv/bin/activate` has been run.',
      [missing('pytest'), ok('source .venv/bin/activate && pytest')],
    ],
    [
      '`dist` does not exist until it is made; run `mkdir -p dist` before a command that needs it.',
      [fails('go build', 'embed.go:5:12: pattern dist: no matching files found'), ok('mkdir dist'), ok('go build')],
    ],
    [
      '`local.json` does not exist until it is made; run `cp sample.json local.json` in `web` before a command that needs it.',
      [
        fails('cd web && npm test', "Error: ENOENT: no such file or directory, open 'local.json'"),
        ok('cd web && cp sample.json local.json && npm test'),
      ],
    ],
    [
      '`out` does not exist until it is made; run `mkdir -p out` before a command that needs it.',
      [
        edit('try.rb'),
        fails('ruby try.rb', 'try.rb:3:in open: No such file or directory - out/a.csv'),
        ok('mkdir out'),
        ok('ruby try.rb'),
      ],
    ],
    [
      '`mix test` fails here unless it is run with `MIX_ENV=ci` set.',
      [fails('mix test', 'error: MIX_ENV is not set'), ok('MIX_ENV=ci mix test --cover')],
    ],
    ['`jest` does not work here; run it as `npx jest`.', [missing('jest'), ok('npx jest --coverage')]],
    [
      '`pytest` fails here until `conda activate dev` has been run.',
      [missing('pytest'), ok('conda activate dev'), ok('pytest --cov')],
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
    ['one test of a failing suite', [fails('go test ./...', '--- FAIL: TestA'), ok('go test -run TestB ./...')]],
    ['one class of a failing build', [fails('./gradlew test', 'BUILD FAILED in 2s'), ok('./gradlew test --tests B')]],
    ['one folder of a failing suite', [fails('go test ./...', '--- FAIL: TestA'), ok('cd cart && go test ./...')]],
    ['one target of a failing suite', [fails('cargo test', 'test result: FAILED. 1 passed'), ok('cargo test --doc')]],
    ['a failing suite, then a smaller one', [fails('npm test', 'AssertionError'), ok('npm run test:unit')]],
    ['updated snapshots', [fails('npm test', 'Error: snapshot differs'), ok('npx jest -u'), ok('npm test')]],
    ['a fixer', [fails('eslint .', 'error: unused'), ok('eslint . --fix')]],
    ['a formatter', [fails('npm run lint', 'error: spacing'), ok('npx prettier --write .'), ok('npm run lint')]],
    ['a variable that came with an edit', [fails('jest', 'Error: wrong sum'), edit('sum.js'), ok('CI=1 jest')]],
    [
      'a folder that did not help',
      [fails('jest', 'Error: cannot find out'), ok('mkdir out'), fails('jest', 'Error: cannot find out')],
    ],
    [
      'a copy from outside the repository',
      [fails('jest', 'Error: cannot find hosts'), ok('cp /etc/hosts hosts'), ok('jest')],
    ],
    ['a retry', [fails('jest', 'Error: flaky'), ok('jest')]],
    ["the task's own script", [edit('try.js'), fails('node try.js', 'Error: no'), ok('DEBUG=1 node try.js')]],
    ['a file that is not there', [fails('cat NOTES', 'cat: NOTES: No such file or directory'), ok('head README')]],
    ['a failing test, then a linter', [fails('jest', 'Error: wrong sum'), ok('eslint .')]],
    ['a failing suite, then another target', [fails('make e2e', 'error: refused'), ok('make services')]],
    ['a launcher and an option', [fails('pytest t', 'ERROR: no settings'), ok('python -m pytest t --ds=app')]],
    ['a launcher and a variable', [fails('pytest t', 'ERROR: no settings'), ok('DS=app python -m pytest t')]],
    ['a launcher and a folder', [fails('pytest', 'ERROR: no settings'), ok('cd api && python -m pytest')]],
    ['a launcher and a changed value', [fails('pytest --ds=a', 'ERROR: no settings'), ok('python -m pytest --ds=b')]],
    ['a launcher and another input', [fails('pytest a.py', 'ERROR collecting a.py'), ok('python -m pytest b.py')]],
    ['a folder and a variable', [fails('mix test', 'error: no database'), ok('cd api && MIX_ENV=ci mix test')]],
    ['a variable and an option', [fails('go test', 'error: no driver'), ok('CGO_ENABLED=1 go test -tags sqlite')]],
    ['a variable and a dropped option', [fails('jest --coverage', 'Error: out of memory'), ok('CI=1 jest')]],
    ['two options', [fails('mvn verify', '[ERROR] Cannot resolve'), ok('mvn verify --offline --strict')]],
    ['a setup command and a variable', [fails('jest', 'Error: no stubs'), ok('make protos'), ok('CI=1 jest')]],
    ['two setup commands', [fails('jest', 'Error: no stubs'), ok('make protos'), ok('make docs'), ok('jest')]],
    ['another tool and a variable', [fails('npm test', 'Error: no database'), ok('DB=memory npx jest')]],
    ['a notice about another call', [refused('Sibling tool call errored')]],
    ['a notice about the harness', [refused('Streaming fallback - tool execution discarded')]],
    ['a notice in the words of a rule', [refused('The tool call failed.')]],
    ['a passing fault', [refused('The tool is temporarily unavailable. Please call it again.')]],
    ["a person's denial", [refused("The user doesn't want to proceed with this tool use.")]],
  ])('learns nothing from %s', (_, calls) => {
    expect(learnedFrom(calls)).toEqual([]);
  });

  it('does not take the next thing that the agent did for the remedy', () => {
    expect(learnedFrom([missing('black app.py'), ok('pytest app.py')])).toEqual(['`black` is not installed here.']);
    expect(learnedFrom([missing('hyperfine'), ok('git commit')])).toEqual(['`hyperfine` is not installed here.']);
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

  it('stops telling agents to make what has been added to the repository', () => {
    const making = [fails('npm test', 'Error: cannot find logs'), ok('mkdir logs'), ok('npm test')];
    const repository = new Repository().run(making, {}, 3).run(making.slice(1), {}, 3);
    expect(repository.served()).toHaveLength(1);
    expect(repository.run([ok('npm test')], {}, 3).served()).toEqual([]);
  });

  it.each([
    'File has not been read yet. Read it first before writing to it.',
    'Your output was not formatted correctly. You must always include one discussion and one command.',
    'File path must be absolute.',
  ])('serves a rule about the form of calls: %s', (rule) => {
    expect(learnedFrom([refused(rule)])).toEqual([expect.stringContaining(rule)]);
  });

  it('remembers a failure that recurs only after many other tasks', () => {
    const repository = new Repository();
    for (let round = 0; round < 3; round++) repository.run([ok('ls')], {}, 30).run([missing('jq .')]);
    expect(repository.served()).toEqual(['`jq` is not installed here.']);
  });
});
