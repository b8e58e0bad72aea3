import { limits } from '@economizer/contracts/limits';
import { traceBatchSchema } from '@economizer/contracts/trace';
import { batchesOf } from './batches';

const call = { type: 'call', tool: 'Bash', kind: 'shell', status: 'ok', command: 'é'.repeat(1_000), outputChars: 0 };
const part = (conversation: string, events: any[]): any => ({
  task: { agent: 'a', conversation, prompt: 0, mode: 'headless', source: 'import' },
  capture: 'c',
  from: 0,
  events,
  end: { reason: 'completed' },
  success: true,
});

it('splits a long task into consecutive parts that fit, with the end on the last', () => {
  const batches = batchesOf('r', [part('a', [call]), part('b', Array(1_200).fill(call))]);
  for (const batch of batches) {
    expect(Buffer.byteLength(JSON.stringify(traceBatchSchema.parse(batch)))).toBeLessThanOrEqual(limits.batchBytes);
  }
  const pieces = batches.flatMap(({ parts }) => parts).slice(1);
  expect(pieces.map(({ from, events }) => from + events.length)).toEqual([
    ...pieces.slice(1).map(({ from }) => from),
    1_200,
  ]);
  expect(pieces.map(({ end, success }) => Boolean(end ?? success))).toEqual([false, false, true]);
});

it('packs small tasks together, in order', () => {
  const parts = Array.from({ length: 1_500 }, (_, at) => part(String(at), []));
  const batches = batchesOf('r', parts);
  expect(batches.map((batch) => batch.parts.length)).toEqual([1_000, 500]);
  expect(batches.flatMap((batch) => batch.parts)).toEqual(parts);
});
