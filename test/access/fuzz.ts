import fc from 'fast-check';
import { request, shell, taskPart } from '../harness/batches';

/** Text that means something to a database, a bus, a path, an object, a pattern, a page or a spreadsheet. */
export const hostileNames = [
  ...['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'ORGANISATION'],
  ...['$where', '$ne', '{"$gt":""}', 'a.b.$', '.*', '^(a+)+$', '[', '\\'],
  ...['*', '>', 'economizer.>', 'a b', '../../etc', '..', '%2e%2e%2f', '$&', '=1+1', '<b>x</b>', '\uFFFF', '😀'],
];

const texts = fc.oneof(
  fc.constantFrom(...hostileNames, '', ' ', '\0', '\ud800', '\r\n', '…', '[redacted]'),
  fc.string({ unit: 'binary' }),
  fc
    .tuple(
      fc.constantFrom('(', '$(', '`', '"', '<<', '{ ', 'a', ' ', '/', '../', 'a|', 'if '),
      fc.constantFrom(2, 60, 199, 499, 999),
    )
    .map(([unit, times]) => unit.repeat(times)),
  fc
    .array(
      fc.constantFrom(
        'cd',
        'npm',
        'test',
        'sudo',
        'X=1',
        '&&',
        '|',
        ';',
        '>',
        '"',
        '$(',
        ')',
        '-m',
        'python',
        '\n',
        'Error:',
        'not found',
        ...hostileNames,
      ),
      { maxLength: 12 },
    )
    .map((words) => words.join(' ')),
);
const numbers = fc.oneof(
  fc.constantFrom(0, 1, -1, 0.5, 1e-320, 1e6, 1e9, 2 ** 53 - 1, 253_402_300_799_999, 1e308),
  fc.nat(20),
);
const anything = fc.oneof(
  fc.constantFrom(undefined, null, [], {}, { $ne: null }, JSON.parse('{"__proto__":{"polluted":true}}')),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A batch with every field and kind of event. Few conversations, so that batches correct and complete each other. */
function fullBatch(conversation: number, piece: number) {
  const at = 1.78e12 + conversation * 1e6;
  const applied = {
    skills: ['s'],
    injectedTokens: 9,
    maskedTools: ['Agent'],
    cacheLifetime: { set: '5m', otherwise: '1h' },
  };
  const trials = [{ id: 't', lever: 'effort', arm: 'on', probability: 0.5 }];
  const assignment = {
    arm: conversation % 4 ? 'treatment' : 'control',
    probability: 0.9,
    policyVersion: 'v',
    trials,
    applied,
  };
  const task = {
    conversation: `c${conversation}`,
    startedAt: at,
    environment: 'e',
    workload: 'w',
    billing: 'metered',
    agentVersion: '1',
    assignment,
  };
  const events = [
    {
      type: 'catalog',
      tools: [
        { name: 'Bash', tokens: 900 },
        { name: 'mcp__a__b', tokens: 9, deferred: true },
      ],
    },
    request(100, at),
    { ...shell('python -m pytest', 'bash: python: command not found'), folder: 'src', fingerprint: 'f' },
    { ...request(200, at + 1_000), subagent: 'helper' },
    { type: 'call', tool: 'Edit', kind: 'edit', status: 'ok', paths: ['src/a.py'], outputChars: 1 },
    { type: 'compaction', at },
    request(300, at + 400_000),
    shell('python3 -m pytest'),
    { type: 'intervention', action: 'redirect', applied: true, reason: 'Again.', at },
  ];
  const whole = { task, events, end: { reason: 'completed', at: at + 500_000 }, success: true };
  const part =
    [
      { ...whole, events: events.slice(0, 4), end: undefined },
      { ...whole, from: 4, events: events.slice(4) },
    ][piece] ?? whole;
  return { v: 1, repo: `example.com/fuzz/${conversation % 3}`, parts: [taskPart(part)] };
}

function placesIn(value: any): [holder: any, key: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key] as [any, string], ...placesIn(value[key])]);
}

const change = fc.record({
  place: fc.noBias(fc.nat()),
  text: texts,
  number: numbers,
  other: anything,
  keepsType: fc.noBias(fc.nat(5)),
});
const damage = fc.option(fc.tuple(fc.noBias(fc.nat()), fc.uint8Array({ maxLength: 4 }), fc.boolean()), { freq: 2 });

/** Bodies from nearly right to garbage. Most changes keep a field's type, so that many reach the learners. */
export const fuzzedBodies = fc
  .tuple(fc.noBias(fc.nat(150)), fc.nat(5), fc.array(change, { minLength: 1, maxLength: 3 }), damage)
  .map(([conversation, piece, changes, damaged]) => {
    const batch = fullBatch(conversation, piece);
    const places = placesIn(batch);
    for (const { place, text, number, other, keepsType } of changes) {
      const [holder, key] = places[place % places.length];
      const alike: Record<string, unknown> = { string: text, number, boolean: !holder[key], object: holder[key] };
      holder[key] = keepsType ? alike[typeof holder[key]] : other;
    }
    const bytes = Buffer.from(JSON.stringify(batch));
    if (!damaged || piece !== 5) return bytes;
    const [place, noise, cuts] = damaged;
    const at = place % bytes.length;
    return Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(cuts ? bytes.length : at)]);
  });
