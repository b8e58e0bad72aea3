import { captureCall } from '../capture/call';
import { Workspace } from '../capture/workspace';
import { signatureOf } from './failure';
import { stepOf } from './step';

const ran = (command: string, exitCode = 0, output = '') =>
  stepOf(captureCall({ tool: 'Bash', input: { command }, output, exitCode }, new Workspace('/repo')), 0);

describe('what a shell call did', () => {
  it.each([
    ["nl -ba a.py | sed -n '1,40p'", 'read', undefined],
    ['git -C lib diff', 'read', undefined],
    ['rg -n total src | head', 'search', undefined],
    ["cd src && sed -i 's/a/b/' a.py b.py", 'edit', ['src/a.py', 'src/b.py']],
    ["sed -i '' -e 's/a/b/' -e 's/c/d/' /repo/a.py", 'edit', ['a.py']],
    ["cat > 'docs/read me.md' <<'EOF'\ntext\nEOF", 'edit', ['docs/read me.md']],
    ['echo x | tee -a notes.txt', 'edit', ['notes.txt']],
    ['cat > /tmp/try.py <<EOF\nx\nEOF', 'edit', undefined],
    ['pytest > log.txt 2> /dev/null', 'shell', undefined],
    ['make | tee log.txt', 'shell', undefined],
  ])('%j', (command, kind, edited) => {
    const step = ran(command);
    expect([step.kind, step.edited]).toEqual([kind, edited]);
  });

  it.each([
    'bin/test core',
    './tests/runtests.py queries',
    'python3.12 -m pytest -q',
    'python bin/test',
    'npm run test:unit',
    'npx tsc',
    './gradlew build',
    'cargo clippy',
    'go vet ./...',
    'uv run pytest',
    'bundle exec rspec',
  ])('%s is a check', (command) => expect(ran(command).invocations?.[0]?.role).toBe('check'));

  it.each(['pip install pytest', 'npm install jest', 'test -f a', 'python serve.py', 'git commit -m test'])(
    '%s is none',
    (command) => expect(ran(command).invocations?.[0]?.role).not.toBe('check'),
  );

  it('keeps the variables and folder that a command needed', () => {
    expect(
      ran('cd /repo/web && NODE_OPTIONS="--a --b" PYTHONPATH=/repo/lib /repo/web/check --fast').invocations,
    ).toEqual([
      {
        program: '../web/check',
        args: ['--fast'],
        env: ['NODE_OPTIONS=--a --b', 'PYTHONPATH=../lib'],
        folder: 'web',
        role: 'check',
      },
    ]);
  });
});

describe('whether it failed', () => {
  it.each([
    [
      'pytest | tail -3',
      'FAILED tests/a.py::test_total\n=== 1 failed, 2 passed in 0.1s ===',
      'FAILED tests/a.py::test_total',
    ],
    ['rg total | head', '/bin/bash: line 1: rg: command not found', '/bin/bash: line 1: rg: command not found'],
    ['ls; npm test | tail', 'a.js\nnpm error Missing script', 'npm error Missing script'],
    ['go build ./... || true', './a.go:3:2: undefined: total', './a.go:3:2: undefined: total'],
    [
      'npx tsc | head',
      'src/a.ts(3,1): error TS2304: Cannot find name',
      'src/a.ts(3,1): error TS2304: Cannot find name',
    ],
    ['cargo test 2>&1 | tail', '\x1b[31merror[E0425]\x1b[0m: cannot find value', 'error[E0425]: cannot find value'],
  ])('%j fails though it exits with 0', (command, output, error) => {
    expect(ran(command, 0, output)).toMatchObject({ status: 'failed', error });
  });

  it.each([
    ['grep -rn total src', 1, ''],
    ['git diff --exit-code', 1, '+Error: new text'],
    ['cat build.log | head', 0, 'error: undefined symbol\n3 failed'],
    ['grep -r total . | head -1', 0, 'a.py:total\ngrep: write error: Broken pipe'],
    ['pytest | tail -1', 0, '=== 5 passed, 0 failed in 0.1s ==='],
    ['python try.py', 0, 'ValueError: raised as expected'],
  ])('%j does not', (command, exitCode, output) => expect(ran(command, exitCode, output).status).toBe('ok'));

  it('is unproven where the exit code is hidden and nothing was printed', () => {
    const steps = [ran('pytest | tail'), ran('pytest | tail', 0, '3 passed'), ran('pytest')];
    expect(steps.map(({ unproven }) => unproven)).toEqual([true, undefined, undefined]);
  });

  it('takes the exception from a traceback, and the last sentence where no line looks like an error', () => {
    const traceback =
      'Traceback (most recent call last):\n  File "a.py", line 1\n    raise KeyError(x)\nKeyError: 3\nCleaning up...';
    expect(ran('python a.py', 1, traceback).error).toBe('KeyError: 3');
    expect(ran('./deploy', 2, 'step 1\nRun make setup first.\n').error).toBe('Run make setup first.');
  });
});

it.each([
  [
    ['bash: line 1: rg: command not found', 'zsh:1: command not found: rg', '/bin/sh: 7: rg: not found'],
    'rg: command not found',
  ],
  [
    ['/usr/bin/python3: No module named pytest', '/opt/env/bin/python: No module named pytest'],
    '<path>: No module named pytest',
  ],
  [
    ['Error: job 7f3a9c21 died at 0x7ffe after 1.5s', 'Error: job 00c0ffee died at 0x10 after 20s'],
    'Error: job # died at # after #s',
  ],
])('%j share a signature', (lines, signature) => expect(new Set(lines.map(signatureOf))).toEqual(new Set([signature])));
