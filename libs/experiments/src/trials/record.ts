import { dayMs } from '@economizer/format/day';
import type { Actor } from '@economizer/contracts/digest';
import { hashOf } from '@economizer/contracts/hash';
import type { Mode } from '@economizer/contracts/names';
import { type Experiment, pool } from '../statistics/experiment';
import type { UsualCost } from '../statistics/weight-limit';
import type { OpeningModels } from './models';

/** Evidence is kept apart for all trusted actors, and for each of a few groups of the others. */
export type ActorGroup = 'trusted' | `group-${number}`;

export type EvidenceByActorGroup = Partial<Record<ActorGroup, Experiment>>;

/** What one repository has seen of one variant of a trial. */
export interface TrialRecord {
  variant: string;
  openedAt: number;
  seenAt: number;
  byActorGroup: EvidenceByActorGroup;
  usualCost: Partial<Record<Mode, UsualCost>>;
  /** By `priorGroup`. */
  models: Record<string, OpeningModels>;
}

/** More groups would cost less evidence when one is left out, and make every section larger. */
const actorGroups = 8;

export function actorGroupOf({ id, trusted }: Actor): ActorGroup {
  return trusted ? 'trusted' : `group-${parseInt(hashOf(id).slice(0, 4), 16) % actorGroups}`;
}

/** Trial ids come from traces, so a repository keeps only so many. */
const recordsKept = 24;
const staleMs = 30 * dayMs;

/** Finds or adds a variant's record. Where the list is full, the stalest record is dropped, or else the smallest. */
export function openRecord(records: TrialRecord[], variant: string, at: number): TrialRecord {
  let record = records.find((each) => each.variant === variant);
  if (!record) {
    if (records.length >= recordsKept) {
      const worth = records.map(({ seenAt, byActorGroup }) =>
        at - seenAt > staleMs ? -1 / seenAt : tasksIn(byActorGroup),
      );
      records.splice(worth.indexOf(Math.min(...worth)), 1);
    }
    records.push((record = { variant, openedAt: at, seenAt: at, byActorGroup: {}, usualCost: {}, models: {} }));
  }
  record.seenAt = at;
  return record;
}

function tasksIn(byActorGroup: EvidenceByActorGroup): number {
  const { treated, control } = poolEvidence([byActorGroup]);
  return treated.sums.tasks + control.sums.tasks;
}

export function poolEvidence(repositories: readonly EvidenceByActorGroup[], without?: string): Experiment {
  return pool(
    repositories.flatMap((byActorGroup) =>
      Object.entries(byActorGroup).flatMap(([actorGroup, experiment]) => (actorGroup !== without && experiment) || []),
    ),
  );
}

export function evidenceOn(records: readonly TrialRecord[], variant: string): EvidenceByActorGroup[] {
  return records.filter((record) => record.variant === variant).map(({ byActorGroup }) => byActorGroup);
}
