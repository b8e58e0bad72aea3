import fc from 'fast-check';
import { interventionsOf } from '@economizer/loops/replay';
import { capture, checkoutWith } from '../../../../test/harness/capture';
import { guardOf } from '../../../../test/loops/guards';
import { stepOf } from '../digest/step';
import type { RawCall } from './call';
import { Workspace } from './workspace';

const commands = [
  'DB=test npm run build -- --mode=dev src/a.ts > out.log',
  'cd web && sudo -u root docker compose exec db psql -c select',
  'git -c user.name=a commit -m fix',
  'git push origin main',
  'curl -s -H accept http://localhost:8080/api | jq length',
  'export CI=1 ; python -m pytest -k slow tests/a.py::test_run',
  'poetry publish -u a -p b',
  'find . -name a -exec grep -n b {} +',
  'sed -i -e 1d a.txt',
  'bash -lc make',
  'mvn -Dtest=a verify',
  'for a in b ; do ./run.sh c ; done',
];
const errors = [
  'bash: line 1: make: command not found',
  "ModuleNotFoundError: No module named 'yaml'",
  'src/a.ts(4,7): error TS2322: Type "a" is not assignable to type `b`.',
  'FAILED tests/a.py::test_run - ValueError: bad value',
  'fatal: unable to access https://localhost/a.git: (403) denied',
  '[ERROR] Failed to run goal on project a',
  'Run make setup first.',
];
/** How a secret stands in a word's place, or in the word. */
const forms = [
  ...[
    '%',
    "'%'",
    '"%"',
    '%:',
    '<%>',
    '[%]',
    '@%',
    'A=%',
    '--flag=%',
    '-p%',
    '-D%',
    'root:%',
    '%@localhost',
    'a,%',
    '%.py',
  ],
  ...['src/%', '/%/bin', '~/%.txt', 'a.py::%', 'https://%/a', 'https://a:%@localhost', 'http://localhost/?a=%'],
  ...['test_%', '%.local', 'a\\%', '&%', '%&', '&=%', '&/%', '&:%'],
];

const of = (characters: string, minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength });
const [small, digits] = ['abcdefghijklmnopqrstuvwxyz', '0123456789'];
const word = fc.constantFrom(
  ...'swordfish marmalade sunshine dragon monkey letmein northwind annabel winter football iloveyou zürich пароль'.split(
    ' ',
  ),
);
const capitalised = word.map((each) => each[0].toUpperCase() + each.slice(1));
const secrets = fc.oneof(
  word,
  capitalised,
  word.map((each) => each.toUpperCase()),
  of(small, 7, 14),
  of(`${small}${small.toUpperCase()}${digits}`, 8, 40),
  of(`${digits}abcdef`, 12, 40),
  of(digits, 7, 16),
  fc.tuple(capitalised, fc.constantFrom(...'-_.!+%'), fc.oneof(word, of(digits, 1, 4))).map((parts) => parts.join('')),
);

function planted(text: string, place: number, form: string, secret: string): string {
  const words = text.split(' ');
  return words
    .with(
      place,
      form.replace('&', () => words[place]).replace('%', () => secret),
    )
    .join(' ');
}
/** The name of a flag or a variable is sent, whatever it is. */
const extendsName = (word: string, form: string) =>
  (form === '%&' && word.includes('=')) || (form === '&%' && /^--[a-z]*$/.test(word));
const placesIn = (texts: string[]) => texts.flatMap((text) => text.split(' ').map((_, at) => [text, at] as const));

/** All that a task of this call, failing again and again, would send: its events, and what the guard says and asks. */
function sentOf(call: Partial<RawCall>, root: string): string {
  const event = capture(call, new Workspace(root));
  const questions = [];
  const steps = Array.from({ length: 6 }, (_, turn) => stepOf(event, turn));
  const interventions = interventionsOf(
    steps,
    guard,
    (question) => (questions.push(question), { status: 'unavailable', reason: '' }),
  );
  return JSON.stringify([event, interventions, questions]);
}
const guard = guardOf([]);

describe.each(['with', 'without'])('%s a checkout, a planted secret is not sent', (kind) => {
  let root: string;
  beforeAll(() => {
    root = kind === 'with' ? checkoutWith({ 'src/a.ts': '', Makefile: 'test:' }) : '/gone';
  });
  const holds = (callsOf: (form: string, secret: string) => Partial<RawCall>[]) =>
    fc.assert(
      fc.property(fc.noBias(secrets), fc.constantFrom(...forms), (secret, form) => {
        const pieces = secret.match(/[\p{L}\d]{6}/gu) ?? [];
        for (const call of callsOf(form, secret)) {
          const sent = sentOf(call, root);
          if (pieces.some((piece) => sent.includes(piece))) throw new Error(`${JSON.stringify(call)} sends ${sent}`);
        }
      }),
      { seed: Number(process.env.FUZZ_SEED ?? 13), numRuns: Number(process.env.FUZZ_RUNS ?? 80), endOnFailure: true },
    );

  it('from any place in a command, nor from the error that repeats it', () =>
    holds((form, secret) =>
      placesIn(commands).flatMap(([text, at]) => {
        if (extendsName(text.split(' ')[at], form)) return [];
        const command = planted(text, at, form, secret);
        return { input: { command }, output: `error: ${command} not found`, exitCode: 1 };
      }),
    ));

  it('from any place in the error of a shell, a tool or a harness', () =>
    holds((form, secret) =>
      placesIn(errors).flatMap(([text, at]) => {
        const output = planted(text, at, form, secret);
        return [
          { input: { command: 'make | tail' }, output, exitCode: at % 2 },
          { tool: 'mcp__db__query', output, status: at % 2 ? 'failed' : 'refused' },
        ];
      }),
    ));

  it('from a path, a folder or any other argument of a tool', () =>
    holds((form, secret) => {
      const path = planted('a', 0, form, secret);
      return [
        { tool: 'Edit', input: { file_path: path, old_string: path }, output: `No ${path}`, status: 'failed' },
        { input: { command: 'make', workdir: path }, output: 'No such directory', exitCode: 1 },
        { tool: 'WebFetch', input: { url: path }, output: path },
      ];
    }));
});
