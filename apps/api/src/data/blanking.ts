import type { Parked } from '@economizer/contracts/api/data';
import { organisationStream } from '@economizer/contracts/organisation';
import { baseOf } from '@economizer/platform/patches';
import type { Erasure, EventStore, Platform } from '@economizer/platform/ports';
import { parkedCollection } from '@economizer/platform/streams/collections';
import type { Streams } from '@economizer/platform/streams/streams';

const eventsAtOnce = 200;

/**
 * Removes events, raw traces and parked batches while recorders go on writing. Gives the number of each changed
 * stream's rebuild event. After an interrupted attempt we cannot tell which streams it changed, so a `resumed` one
 * rebuilds them all.
 */
export async function blank(
  { events, traces, documents }: Platform,
  streams: Streams,
  erasure: Erasure,
  resumed: boolean,
): Promise<Map<string, number>> {
  const { repo, actor }: { repo?: string; actor?: string } = erasure;
  // First, so that no open task is closed from its parts once the events are blank.
  await traces.erase(erasure);
  const rebuilds = new Map<string, number>();
  for (let again = true; again; resumed = false) {
    const heads = await events.heads();
    const blanked = await events.blank(erasure);
    const suspects = [...heads.keys()].filter(
      (each) => resumed && each !== organisationStream && each === (repo ?? each),
    );
    again = false;
    for (const stream of new Set([...blanked, ...suspects])) {
      // A recorder that read a task before it was blanked may bring it back as a correction, but only before this event.
      const rebuild = await streams.requestRebuild(stream);
      rebuilds.set(stream, rebuild);
      again ||= await hasCorrection(events, stream, heads.get(stream) ?? 0, rebuild, actor);
    }
  }
  await traces.erase(erasure);
  for (const { key, value } of await documents.list<Parked>(parkedCollection)) {
    if (repo ? value.repo === repo : value.actor === actor) await documents.remove(parkedCollection, key);
  }
  return rebuilds;
}

async function hasCorrection(
  events: EventStore,
  stream: string,
  after: number,
  until: number,
  actor?: string,
): Promise<boolean> {
  for (; after < until; after += eventsAtOnce) {
    const read = await events.readStored(stream, after, Math.min(eventsAtOnce, until - after));
    if (read.some((each) => baseOf(each) !== undefined && each.actor === (actor ?? each.actor))) return true;
  }
  return false;
}
