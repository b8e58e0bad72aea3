import type { Digest } from '@economizer/contracts/digest';
import { digestBefore, type Recorded, type TaskCorrected, type TaskPatched } from '@economizer/contracts/events';

// A correction is stored as a patch, which holds only what is new. Reading gives it its whole digest back.

type Segment = TaskPatched['lists'][string][number];
type Fields = Record<string, unknown>;

/** `base` is the number of the event that holds the task as it was before the correction. */
export function patchOf(correction: TaskCorrected, base: number): TaskPatched {
  const [old, next]: [Fields, Fields] = [digestBefore(correction), correction.digest];
  const patch: TaskPatched = { type: 'task-patched', base, set: {}, lists: {}, removed: [] };
  for (const field of [...Object.keys(correction.before), ...(correction.added ?? [])]) {
    const [from, to] = [old[field], next[field]];
    if (to === undefined) patch.removed.push(field);
    else if (Array.isArray(from) && Array.isArray(to)) patch.lists[field] = segmentsOf(from, to);
    else patch.set[field] = to;
  }
  return patch;
}

/** Tells the new list as runs of the old one's items, with the items that it lacks in between. */
function segmentsOf(old: readonly unknown[], next: readonly unknown[]): Segment[] {
  const texts = old.map((item) => JSON.stringify(item));
  const firstPlaces = new Map(texts.map((text, place) => [text, place] as const).reverse());
  const segments: Segment[] = [];
  for (const item of next) {
    const [text, last] = [JSON.stringify(item), segments.at(-1)];
    const from = firstPlaces.get(text);
    if (last && 'to' in last && texts[last.to] === text) last.to += 1;
    else segments.push(from === undefined ? { item } : { from, to: from + 1 });
  }
  return segments;
}

function applyPatch(old: Fields, { set, lists, removed }: TaskPatched): TaskCorrected {
  const next = { ...old, ...set };
  for (const [field, segments] of Object.entries(lists)) {
    const items = old[field] as unknown[];
    const list: unknown[] = [];
    for (const segment of segments) {
      if ('item' in segment) list.push(segment.item);
      else for (let at = segment.from; at < segment.to; at++) list.push(items[at]);
    }
    next[field] = list;
  }
  for (const field of removed) Reflect.deleteProperty(next, field);
  const changed = [...Object.keys(set), ...Object.keys(lists), ...removed];
  const added = changed.filter((field) => !(field in old)) as (keyof Digest)[];
  const before = Object.fromEntries(changed.filter((field) => field in old).map((field) => [field, old[field]]));
  return { type: 'task-corrected', digest: next as Digest, before, ...(added.length > 0 && { added }) };
}

/** The event that a patch applies to. Undefined for any other event. */
export function baseOf({ event }: Recorded<unknown>): number | undefined {
  const stored = event as Recorded['event'] | null;
  return stored?.type === 'task-patched' ? stored.base : undefined;
}

/**
 * Turns the patches among these events into corrections. A patch whose task has been erased stays as it is. `earlier`
 * gives the events that lead up to a patch, oldest first, from the last one that is no patch itself.
 */
export async function withPatchesApplied<Stored extends Recorded<unknown>>(
  events: Stored[],
  earlier: (patch: Stored) => Promise<Recorded<unknown>[]>,
): Promise<Stored[]> {
  if (events.every((each) => baseOf(each) === undefined)) return events;
  const digests = new Map<string | undefined, Digest | undefined>();
  const apply = <Each extends Recorded<unknown>>(recorded: Each): Each => {
    const old = baseOf(recorded) === undefined ? undefined : digests.get(recorded.key);
    const event = old ? applyPatch(old, recorded.event as TaskPatched) : recorded.event;
    digests.set(recorded.key, (event as { digest?: Digest } | null)?.digest);
    return { ...recorded, event };
  };
  const firstOfEachKey = new Map(events.toReversed().map((each) => [each.key, each])).values();
  const lackingBase = [...firstOfEachKey].filter((each) => baseOf(each) !== undefined);
  for (const history of await Promise.all(lackingBase.map(earlier))) history.forEach(apply);
  return events.map(apply);
}
