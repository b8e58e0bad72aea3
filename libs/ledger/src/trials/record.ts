import { dayMs } from '@economizer/contracts/day';
import type { Actor } from '@economizer/contracts/digest';
import { hashOf } from '@economizer/contracts/hash';
import { emptyExperiment, type Experiment, pool } from '../statistics/experiment';

/** Whose word a conversation rests on: all trusted actors, or one of a few groups of the others. */
export type Witness = 'trusted' | `group-${number}`;

export type Testimony = Partial<Record<Witness, Experiment>>;

/** What one repository has seen of one variant of a trial. */
export interface TrialRecord {
  variant: string;
  seenAt: number;
  testimony: Testimony;
}

/** More groups would cost less evidence when one is left out, and make every section larger. */
const witnessGroups = 8;

export function witnessOf({ id, trusted }: Actor): Witness {
  return trusted ? 'trusted' : `group-${parseInt(hashOf(id).slice(0, 4), 16) % witnessGroups}`;
}

/** Trial ids come from traces, so a repository keeps only so many. */
const recordsKept = 24;
const staleMs = 30 * dayMs;

/** Room is made at the cost of a record that has gone stale, or else of the smallest: never of a large live one. */
export function experimentIn(records: TrialRecord[], variant: string, witness: Witness, at: number): Experiment {
  let record = records.find((each) => each.variant === variant);
  if (!record) {
    if (records.length >= recordsKept) {
      const worth = records.map(({ seenAt, testimony }) => (at - seenAt > staleMs ? -1 / seenAt : tasksIn(testimony)));
      records.splice(worth.indexOf(Math.min(...worth)), 1);
    }
    records.push((record = { variant, seenAt: at, testimony: {} }));
  }
  record.seenAt = at;
  return (record.testimony[witness] ??= emptyExperiment());
}

function tasksIn(testimony: Testimony): number {
  const { treated, control } = poolTestimony([testimony]);
  return treated.tasks + control.tasks;
}

export function poolTestimony(testimonies: readonly Testimony[], without?: string): Experiment {
  return pool(
    testimonies.flatMap((testimony) =>
      Object.entries(testimony).flatMap(([witness, experiment]) => (witness !== without && experiment) || []),
    ),
  );
}

export function testimonyOn(records: readonly TrialRecord[], variant: string): Testimony[] {
  return records.filter((record) => record.variant === variant).map(({ testimony }) => testimony);
}
