import { hashOf } from '@economizer/contracts/hash';
import type { CallEvent } from '@economizer/contracts/trace';
import { call, edit, fails, passes, read, refused } from './calls';

const id = (round: number) => hashOf(round).slice(0, 12);
const cycle = <T>(round: number, ...choices: T[]) => choices[round % choices.length];
const word = (round: number) => cycle(round, 'total', 'price', 'amount', 'cost', 'sum', 'value', 'net', 'due', 'owed');
const traceback = (round: number, error: string) =>
  `Traceback (most recent call last):\n  File "/repo/shop/cart.py", line ${40 + round}, in total\n    return x\n${error}`;
const pytest = (round: number, name: string, error: string) =>
  `tests/test_cart.py F\n\nE       ${error}\n\nFAILED tests/test_cart.py::${name}\n=== 1 failed in 0.${round}1s ===`;

/** Made-up loops by family. Each gives the calls of its n-th round, and never ends by itself. */
export const scriptedLoops: Record<string, Record<string, (round: number) => CallEvent[]>> = {
  'same call': {
    'a missing command': () => [fails('pnpm test', 'bash: pnpm: command not found', 127)],
    'a failure without output': () => [fails('./scripts/check.sh')],
    'a rejected push': () => [passes('git status'), fails('git push', "error: failed to push some refs to 'origin'")],
    'a call that the harness denies': (n) => [refused('Permission to use Bash has been denied.', `docker ps -n ${n}`)],
    'a failing MCP tool': (n) => [
      call({ tool: 'mcp__db__query', input: { n }, output: 'relation "orders" does not exist', status: 'failed' }),
    ],
  },
  'edit and fail': {
    pytest: (n) => [
      edit('shop/cart.py', n),
      fails('pytest -x', pytest(n, 'test_total', 'AssertionError: assert 9 == 10')),
    ],
    'tsc, reading first': (n) => [
      read('src/cart.ts'),
      edit('src/cart.ts', n),
      fails('npx tsc', `src/cart.ts(${10 + n},5): error TS2322: Type 'string' is not assignable to type 'number'.`, 2),
    ],
    cargo: (n) => [
      edit('src/lib.rs', n),
      fails('cargo build', `error[E0382]: borrow of moved value: \`cart\`\n --> src/lib.rs:${n + 7}:9`, 101),
    ],
    'go, in another file each time': (n) => [
      edit(`cart/${word(n)}.go`, n),
      fails('go build ./...', `# shop/cart\ncart/${word(n)}.go:${n + 3}:2: undefined: Money`),
    ],
    'sed and test in one command': (n) => [
      fails(`sed -i 's/${n}/${n + 1}/' shop/cart.py && python repro.py`, traceback(n, "KeyError: 'price'")),
      passes('git diff'),
    ],
    'a rewritten script': (n) => [
      passes(`cat > repro.py <<'EOF'\nprint(${n})\nEOF`),
      fails('python repro.py', traceback(n, "AttributeError: 'NoneType' object has no attribute 'items'")),
    ],
    'an edit whose text is never found': (n) => [
      call({
        tool: 'Edit',
        input: { file_path: 'src/cart.ts', old_string: n },
        output: 'String to replace not found in file.',
        status: 'failed',
      }),
      read('src/cart.ts'),
    ],
  },
  'alternating fixes': {
    'two errors': (n) => [
      edit('src/cart.js', n % 2),
      fails('npm test', cycle(n, 'TypeError: total is not a function', 'ReferenceError: price is not defined')),
    ],
    'two tests': (n) => [
      edit(cycle(n, 'shop/cart.py', 'shop/tax.py'), n),
      fails('pytest', cycle(n, pytest(n, 'test_total', 'KeyError: 0'), pytest(n, 'test_tax', 'ValueError: negative'))),
    ],
    'three errors': (n) => [
      edit('Cart.java', n),
      fails(
        'javac Cart.java',
        `Cart.java:${n}: error: ${cycle(n, 'cannot find symbol', 'bad operand', 'missing return')}`,
      ),
    ],
    'two versions of a package': (n) => [
      passes(`pip install numpy==${cycle(n, '1.26', '2.1')}`),
      fails(
        'python app.py',
        traceback(n, cycle(n, 'ImportError: needs a newer NumPy', 'ValueError: dtype size changed')),
      ),
    ],
    'a fix and its undoing': (n) => [
      n % 2 ? passes('git checkout src/cart.c') : edit('src/cart.c', n),
      fails('make', `src/cart.c:8:1: error: ${cycle(n, 'conflicting types', 'implicit declaration')}`, 2),
    ],
    'two checks that pass in turn': (n) => [
      edit('src/cart.ts', n % 2),
      passes(cycle(n, 'npm run lint', 'npm test')),
      fails(
        cycle(n, 'npm test', 'npm run lint'),
        cycle(n, 'TypeError: total is not a function', 'error: no-explicit-any'),
      ),
    ],
  },
  'varying arguments and ids': {
    ports: (n) => [fails(`curl localhost:${8000 + n}`, `curl: (7) Failed to connect to localhost port ${8000 + n}`, 7)],
    'container ids': (n) => [
      passes('docker ps -a'),
      fails(`docker logs ${id(n)}`, `Error response from daemon: No such container: ${id(n)}`),
    ],
    'guessed paths': (n) => [
      fails(`cat conf/${word(n)}${n}.yml`, `cat: conf/${word(n)}${n}.yml: No such file or directory`),
    ],
    'other flags': (n) => [
      fails(`python -m pytest -k ${word(n)} --maxfail ${n}`, '/usr/bin/python: No module named pytest'),
    ],
    'addresses and temporary files': (n) => [
      edit('shop/cart.py', n),
      fails(
        `python /tmp/t${id(n)}.py`,
        traceback(n, `TypeError: <Cart at 0x${id(n)}> in /tmp/t${id(n)}.py is no list`),
      ),
    ],
    'guessed names': (n) => [
      edit('shop/cart.py', n),
      fails('python repro.py', traceback(n, `AttributeError: 'Cart' object has no attribute '${word(n)}'`)),
    ],
  },
  'exit code hidden': {
    tail: (n) => [
      edit('shop/cart.py', n),
      passes(`pytest 2>&1 | tail -${20 + n}`, pytest(n, 'test_total', 'AssertionError: assert 9 == 10')),
    ],
    head: (n) => [edit('src/lib.rs', n), passes('cargo test 2>&1 | head -50', 'error[E0308]: mismatched types')],
    tee: (n) => [
      edit('Makefile', n),
      passes(`make 2>&1 | tee build${n}.log`, "make: *** No rule to make target 'cart.o'.  Stop."),
    ],
    grep: (n) => [
      edit('cart/cart.go', n),
      passes('go test ./... | grep FAIL', `--- FAIL: TestTotal (0.0${n}s)\nFAIL\tshop/cart\t0.${n}s`),
    ],
    '|| true': (n) => [edit('src/cart.js', n), passes('npm test || true', "Error: Cannot find module './tax'")],
    '; echo': (n) => [passes(`python repro.py ${n}; echo done`, `${traceback(n, 'RecursionError: too deep')}\ndone`)],
  },
};
