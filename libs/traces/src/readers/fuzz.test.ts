import { digestSchema } from '@economizer/contracts/digest';
import { callEventSchema, tracePartSchema } from '@economizer/contracts/trace';
import fc from 'fast-check';
import { sameRunInEveryFormat } from '../../../../test/harness/transcripts';
import { captureCall } from '../capture/call';
import { Workspace } from '../capture/workspace';
import { digestOf } from '../digest/digest';
import { stepOf } from '../digest/step';
import { formats } from './formats';
import { Transcript } from './transcript';

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, '', -1, 1.5, 1e300, '__proto__', 'constructor', '\0\n\ud800', 'İ'.repeat(300), [null], {
    toString: 1,
  }),
);

/** Every place in a JSON value, as its holder and key. */
function placesIn(value: any): [any, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key): [any, string][] => [[value, key], ...placesIn(value[key])]);
}

it.each(Object.entries(sameRunInEveryFormat()))(
  'gives only valid parts from %s with fields changed at random',
  (_, records) => {
    let tasks = 0;
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(), oddValue), { minLength: 1, maxLength: 4 }), (changes) => {
        const changed = JSON.parse(JSON.stringify(records));
        const places = placesIn(changed);
        for (const [pick, value] of changes) {
          const [holder, key] = places[pick % places.length]!;
          holder[key] = value;
        }
        const transcript = new Transcript(formats);
        transcript.readLine(JSON.stringify(changed));
        transcript.flush();
        expect(transcript.damaged).toBe(0);
        for (const part of transcript.take()) {
          digestSchema.parse(digestOf(tracePartSchema.parse(part), { id: 'a', trusted: false }));
          tasks++;
        }
      }),
      { seed: 1, numRuns: 400 },
    );
    expect(tasks).toBeGreaterThan(200);
  },
);

it('captures and classifies any shell text', () => {
  const pieces = [
    ...'\'"`\\$(){}[]<>|&;#!=*~\n\0é',
    ' ',
    ' ',
    '<<',
    'EOF',
    '$((',
    'cd ',
    'if ',
    'for ',
    'case ',
    'sh -c ',
    'env ',
    'sed -i ',
    'a',
    '/r/',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }).map((each) => each.join(''));
  fc.assert(
    fc.property(text, text, (command, output) => {
      const event = callEventSchema.parse(
        captureCall({ tool: 'Bash', input: { command }, output, exitCode: 1 }, new Workspace('/r')),
      );
      // Any harness may send a command as it is.
      expect([stepOf(event, 0).tool, stepOf({ ...event, command, excerpt: output }, 0).tool]).toEqual(['Bash', 'Bash']);
    }),
    { seed: 1, numRuns: 4_000 },
  );
});
