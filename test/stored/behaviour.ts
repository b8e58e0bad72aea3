import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import type { Learner } from '@economizer/contracts/learner';
import { organisationStream } from '@economizer/contracts/organisation';
import { upcast, upcastSettings } from '@economizer/platform/upcast';
import { InMemory } from '@economizer/policy/memory';
import { Sample } from './sample';

export const recordFile = join(__dirname, 'behaviour.json');

/** By learner. `released` is its version in the last release. */
export type BehaviourRecord = Record<string, { released: number; version: number; behaviour: string }>;

export const readRecord = (): BehaviourRecord => JSON.parse(readFileSync(recordFile, 'utf8'));

/**
 * Eight days of the demo's synthetic tasks, with the default and the paper's settings. They are stored, so a change to
 * the demo, to a default or to how tasks are digested changes nothing here.
 */
const synthetic: { settings: object[]; streams: Record<string, Recorded<unknown>[]> } = JSON.parse(
  brotliDecompressSync(readFileSync(join(__dirname, 'synthetic-streams.json.br'))).toString(),
);

/** For their models, and stored for the same reason. */
const prices: StreamEvent = JSON.parse(readFileSync(join(__dirname, 'prices-adopted.json'), 'utf8'));

/** Release 0.2.0's sample adds the other kinds of event. */
function streams(): Recorded<unknown>[][] {
  const sample: Record<string, Recorded<unknown>[]> = {};
  for (const { kind, stream, recorded } of new Sample('0.2.0').exportedLines())
    if (kind === 'event' && stream !== organisationStream) (sample[stream] ??= []).push(recorded);
  return Object.values({ ...synthetic.streams, ...sample });
}

/** The last digits of `Math.pow` and its like differ between platforms. */
const rounded = (_key: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? value.toPrecision(6) : value;

/** For each learner, a hash of all that it stores for these streams. */
export function behaviourOf(learners: readonly Learner[]): Record<string, string> {
  const memories = streams().flatMap((events) =>
    synthetic.settings.map((settings) => {
      const memory = new InMemory(learners, upcastSettings(settings));
      for (const recorded of events) memory.add(upcast<StreamEvent>(recorded).event, recorded.at);
      return memory.add(prices);
    }),
  );
  const stored = (learner: Learner) =>
    memories.map((memory) => [
      memory.state(learner),
      memory.section(learner),
      [...memory.pages(learner)],
      [...memory.records(learner)],
      memory.reasons.filter((reason) => reason.learner === learner.name),
    ]);
  return Object.fromEntries(
    learners.map((learner) => [learner.name, hashOf(JSON.stringify(stored(learner), rounded))]),
  );
}

/** The record for today's learners. Throws where one behaves differently under a version that was released. */
export function nextRecord(record: BehaviourRecord, learners: readonly Learner[]): BehaviourRecord {
  const behaviours = behaviourOf(learners);
  return Object.fromEntries(
    learners.map(({ name, version }) => {
      const { released = 0, behaviour } = record[name] ?? {};
      if (behaviours[name] !== behaviour && version <= released)
        throw new Error(`${name} behaves differently. Raise its version above ${released}, so that it relearns.`);
      return [name, { released, version, behaviour: behaviours[name] }];
    }),
  );
}
