import type { FleetSetup, Unapplied } from '@economizer/contracts/api/fleet';
import type { Digest } from '@economizer/contracts/digest';
import { dayMs } from '@economizer/format/day';
import { timeOf } from '@economizer/pricing/prices';
import { shardOf } from '../books/stamps';
import type { Posting } from '../state';

/** The newest report of one actor in a repository, with one agent and mode and by one way. */
export interface Sighting extends FleetSetup {
  actor: string;
  team?: string;
  at: number;
  /** By lever. Absent in the control group, which does not try them all. */
  unapplied?: Record<string, Unapplied['cause']>;
}

export type Sightings = Record<string, Sighting>;

export const forgottenAfterMs = 90 * dayMs;
/** Agents' names come from traces, so a page keeps only so many. */
const sightingsPerPage = 5_000;

export const fleetPage = (shard: string): string => `fleet-${shard}`;

function unappliedIn({ source, assignment }: Digest): Sighting['unapplied'] {
  if (!assignment) return source === 'live' ? { all: 'no-policy' } : {};
  if (assignment.arm === 'control') return undefined;
  // Where the agent's own value is low enough, there was nothing to apply.
  return Object.fromEntries(Object.entries(assignment.skipped ?? {}).filter(([, cause]) => cause !== 'no-effect'));
}

export function noteSighting({ recorded, learning }: Posting, task: Digest): void {
  const { source, actor, agent, mode, agentVersion, adapterVersion } = task;
  if (source === 'import') return;
  const via = source === 'live' ? 'adapter' : source;
  // A clock that is ahead must not keep anybody reporting for ever.
  const at = Math.min(task.endedAt ?? timeOf(task) ?? Infinity, recorded.at);
  const sighting: Sighting = { actor: actor.id, team: actor.team, agent, agentVersion, via, adapterVersion, at };
  const key = JSON.stringify([actor.id, agent, mode, via]);
  learning.write(fleetPage(shardOf(actor.id)), { sightings: { [key]: { ...sighting, unapplied: unappliedIn(task) } } });
}

/** May change `sightings` in place. */
export function foldSightings(sightings: Sightings, entry: Sightings): Sightings {
  for (const [key, sighting] of Object.entries(entry)) {
    const known = sightings[key];
    if (sighting.at >= (known?.at ?? 0)) sightings[key] = { unapplied: known?.unapplied, ...sighting };
    if (known) continue;
    const kept = Object.entries(sightings).filter(([, { at }]) => at >= sighting.at - forgottenAfterMs);
    sightings = Object.fromEntries(kept.sort(([, a], [, b]) => b.at - a.at).slice(0, sightingsPerPage));
  }
  return sightings;
}
