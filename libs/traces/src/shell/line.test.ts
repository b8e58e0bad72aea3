import fc from 'fast-check';
import { parseLine } from './line';
import { plainCommands } from './plain';

const outline = (text: string) =>
  parseLine(text).commands.map(({ folder, env, program, args }) => [folder, ...env, program, ...args].join(' '));

it.each([
  ['cd src && CI=1 timeout -k 5 60 npm test 2>&1 | tail -5', ['src CI=1 npm test', 'src tail -5']],
  ['export A="x y"; env B=2 make', ['. A=x y B=2 make']],
  ['(cd a; make); make', ['a make', '. make']],
  [`/bin/bash -lc 'cd a/../b && go test ./...'`, ['b go test ./...']],
  ['for f in a b; do ruff check $f; done', ['. ruff check $f']],
  ['cat <<EOF > a.py && python a.py\nrm -rf /\nEOF', ['. cat', '. python a.py']],
  ['echo "a && b" # ; make', ['. echo a && b']],
])('finds the commands of %j', (text, commands) => expect(outline(text)).toEqual(commands));

it('knows which lines can hide an exit code', () => {
  expect(['a | b', 'a; b', 'a || b', 'a\nb'].map((text) => parseLine(text).hidesExit)).not.toContain(false);
  expect(['a', 'a && b', 'cd x; a'].map((text) => parseLine(text).hidesExit)).not.toContain(true);
});

it('splits a plain line into the same commands as the parser', () => {
  const piece = fc.constantFrom(
    ...`a cd x/y -n A=1 env export time if 'b c' "d|e" "f\\|g" "\\\\" '' > >> 2>&1 2>/dev/null 2 && || | ; & |& bash -c *.py …`.split(
      / (?!c')/,
    ),
  );
  let plain = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(piece, fc.constantFrom(' ', ' ', ' ', '')), { maxLength: 7 }), (pieces) => {
      const text = pieces.flat().join('').trim();
      if (!plainCommands(text)) return;
      plain++;
      // A line break is never plain, so the second goes through the parser.
      expect(parseLine(text)).toEqual(parseLine(`${text}\n`));
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(plain).toBeGreaterThan(500);
});
