import { edit, fails, rounds, stepsOf } from '../../../test/loops/calls';
import { guardOf } from '../../../test/loops/guards';
import { interventionsOf } from './replay';

/** The budget is 10 turns and the backstop 25. */
const guard = guardOf([8, 8, 8, 8, 8]);
const actions = (calls) => interventionsOf(stepsOf(calls), guard).map(({ action }) => action);
const lines = (left: number[], line: (at: number) => string) => left.map(line).join('\n');

/** Each command's output, given the places of the faults that are left. Its first error always has the same shape. */
const outputs: Record<string, (left: number[]) => string> = {
  'npx tsc': (left) =>
    lines(left, (at) => `src/a.ts(${at},7): error TS2322: Type 'string' is not assignable to type 'number'.`),
  'npx tsc --pretty | tail -4': (left) =>
    `a.ts:99:7 - error TS2322: Type is wrong.\n\nFound ${left.length} errors in a.ts`,
  'npx eslint .': (left) =>
    `/repo/a.js\n${lines(left, (at) => `  ${at}:1  error  Unexpected var  no-var`)}\n\n✖ ${left.length} problems`,
  'npx jest': (left) =>
    `FAIL a.test.js\n${lines(left, (at) => `  ● adds ${at}`)}\nTests: ${left.length} failed, 20 total`,
  'npx mocha': (left) => `  ${left.length} failing\n${lines(left, (at) => `  ${at}) adds:\nTypeError: no sum`)}`,
  pytest: (left) =>
    `E   KeyError: 0\n${lines(left, (at) => `FAILED a.py::test_sum[${at}]`)}\n== ${left.length} failed in 1s ==`,
  'pytest -x': (left) =>
    `E   KeyError: 0\nFAILED a.py::test_sum[${left[0]}]\n== 1 failed, ${30 - left.length} passed in 1s ==`,
  'ruff check': (left) => lines(left, (at) => `a.py:${at}:1: F401 unused import`),
  'go build ./...': (left) => `# shop\n${lines(left, (at) => `./a.go:${at}:2: undefined: Money`)}`,
  'go test ./...': (left) => lines(left, (at) => `--- FAIL: TestSum${at} (0.00s)`),
  'cargo build': (left) => lines(left, (at) => `error[E0308]: mismatched types\n  --> src/lib.rs:${at}:9`),
  'cargo test': (left) => `${lines(left, (at) => `test sum_${at} ... FAILED`)}\nerror: test failed`,
  'mvn compile': (left) => lines(left, (at) => `[ERROR] /repo/A.java:[${at},9] cannot find symbol`),
  'mvn -q test | tail -1': (left) => `[ERROR] Tests run: 20, Failures: ${left.length}, Errors: 0`,
  'gcc -c a.c': (left) => lines(left, (at) => `\x1b[1ma.c:${at}:5:\x1b[0m error: unknown type name 'money'`),
  'dotnet build': (left) => lines(left, (at) => `  A.cs(${at},9): error CS0103: The name does not exist\r`),
  'dotnet build App': (left) => lines(left, (at) => `/My App/A.cs(${at},9): error CS0103: The name does not exist`),
  'dart analyze': (left) => lines(left, (at) => `  error • Undefined name 'x' • lib/a.dart:${at}:3 • undefined_name`),
  'mix compile': (left) => lines(left, (at) => `    error: undefined variable "x"\n    └─ lib/a.ex:${at}:3`),
  'dune build': (left) => lines(left, (at) => `File "a.ml", line ${at}, characters 1-2:\nError: Unbound value x`),
  'sbt compile': (left) => lines(left, (at) => `[error] /repo/A.scala:${at}:3: type mismatch`),
  'terraform validate': (left) => lines(left, (at) => `│ Error: Unsupported argument\n│   on main.tf line ${at}`),
  'gradle test': (left) => lines(left, (at) => `SumTest > adds${at}() FAILED\n    java.lang.AssertionError`),
  'shellcheck a.sh': (left) => lines(left, (at) => `In a.sh line ${at}:\necho $x\n     ^-- SC2086 (info): Quote it`),
};
const faults = Array.from({ length: 20 }, (_, at) => 3 + 7 * at);

describe.each(Object.entries(outputs))('%s', (command, output) => {
  const tries = (left: number[]) => [edit('a.js'), fails(command, output(left))];

  it('is left alone while its errors are fixed one by one, even at the third try each', () => {
    expect(actions(rounds(14, (n) => tries(faults.slice(n))))).toEqual([]);
    expect(actions(rounds(42, (n) => tries(faults.slice(Math.floor(n / 3)))))).toEqual([]);
  });

  it('is a loop when the same errors only move, or their count goes down and up again', () => {
    expect(actions(rounds(30, (n) => tries(faults.map((at) => at + n))))).toEqual(['redirect', 'stop']);
    expect(actions(rounds(30, (n) => tries(faults.slice(n % 2))))).toEqual(['redirect', 'stop']);
  });
});

it.each<[string, (n: number) => string, string]>([
  ['other tests fail', (n) => `E   KeyError: 0\nFAILED a.py::test_${'x'.repeat(n + 1)}\n== 1 failed in 1s ==`, 'a.py'],
  ['a list that is cut short moves up', (n) => outputs['npx tsc'](faults.slice(n, n + 5)), 'src/a.ts'],
  ['the build gets to the next file', (n) => `${'x'.repeat(n + 1)}.c:3:5: error: unknown type name 'money'`, 'a.h'],
])('it is progress when %s', (_, output, file) =>
  expect(actions(rounds(14, (n) => [edit(file), fails('make | head -5', output(n))]))).toEqual([]),
);

it('catches a loop that begins after progress', () => {
  const calls = rounds(40, (n) => [edit('a.ts'), fails('npx tsc', outputs['npx tsc'](faults.slice(Math.min(n, 10))))]);
  expect(interventionsOf(stepsOf(calls), guard)).toMatchObject([{ action: 'redirect', call: 29 }, { action: 'stop' }]);
});

it('tells the judge of a change that the one line does not show', () => {
  const asked = [];
  const calls = rounds(8, (n) => [fails('npx tsc', outputs['npx tsc'](faults.slice(n)))]);
  interventionsOf(stepsOf(calls), guard, (question) => (asked.push(question), { status: 'unavailable', reason: '' }));
  expect(asked[0].actions.map(({ changed }) => changed)).toEqual([undefined, ...Array(7).fill(true)]);
});
