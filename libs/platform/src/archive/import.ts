import type { z } from 'zod';
import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import { describeFaults } from '@economizer/format/faults';
import type { EventStore, Platform, RequestClaim } from '../ports';
import { checkStorageFormat } from '../stored';
import { headerSchema, lineSchema } from './lines';

const eventsAtOnce = 200;
const otherData = 'The store holds other data than this export. Import into an empty data folder or database.';

export interface Imported {
  streams: number;
  events: number;
}

/** Writes an export into an empty store. One that was cut short is completed by running it again. */
export async function importInto(platform: Platform, text: AsyncIterable<string>): Promise<Imported> {
  let heads: Map<string, number> | undefined;
  let [number, lines] = [0, 0];
  let run: { stream: string; events: Recorded<unknown>[] } | undefined;
  for await (const json of text) {
    number += 1;
    if (!json.trim()) continue;
    if (!heads) {
      heads = await admit(platform.events, json.trim());
      continue;
    }
    const line = parse(lineSchema, json, `Line ${number} of the export is damaged`);
    if (run && (line.kind !== 'event' || line.stream !== run.stream || run.events.length >= eventsAtOnce)) {
      const stored = await store(platform.events, run.stream, run.events);
      await platform.traces.claim(stored.flatMap(claimsIn));
      run = undefined;
    }
    if (line.kind === 'end') {
      if (line.lines !== lines) break;
      return { streams: heads.size, events: [...heads.values()].reduce((sum, head) => sum + head, 0) };
    }
    lines += 1;
    if (line.kind === 'event') (run ??= { stream: line.stream, events: [] }).events.push(line.recorded);
    else if (line.kind === 'piece') await platform.traces.put([line.record]);
    else
      await platform.documents.put(line.shelf, { key: line.key, revision: 1, value: line.value, detail: line.detail });
  }
  throw new Error('The export is incomplete. Import a whole copy of it into the same store to finish.');
}

/** An export does not list which task has each request, since the digests tell. */
function claimsIn({ event }: Recorded<unknown>): RequestClaim[] {
  const { digest } = event as { digest?: Partial<Digest> };
  const { id: task, turns = [], actor } = digest ?? {};
  if (task === undefined || actor?.unreviewed) return [];
  return turns.flatMap(({ id }) => (id === undefined ? [] : { request: id, task }));
}

async function admit(store: EventStore, json: string): Promise<Map<string, number>> {
  const header = parse(headerSchema, json, 'This is no file from `economizer data export`');
  checkStorageFormat(header.storageFormat, 'The export');
  const heads = new Map(header.heads);
  for (const [stream, head] of await store.heads()) if (head > (heads.get(stream) ?? 0)) throw new Error(otherData);
  return heads;
}

/** Gives the events as they are then read, in which a patch has become a whole correction. */
async function store(events: EventStore, stream: string, run: Recorded<unknown>[]): Promise<Recorded[]> {
  const head = await events.head(stream);
  const after = (run[0]?.seq ?? 1) - 1;
  if (after > head || run.some(({ seq }, index) => seq !== after + index + 1)) {
    throw new Error(`The export lacks events of ${stream}, after number ${Math.min(head, after)}.`);
  }
  const present = head > after ? await events.readStored(stream, after, run.length) : [];
  if (present.some(({ at, key }, index) => at !== run[index]?.at || key !== run[index].key)) throw new Error(otherData);
  if (!(await events.append(stream, run.slice(present.length)))) {
    throw new Error(
      'A service wrote to the store during the import. Stop the services, and import into an empty store.',
    );
  }
  return events.read(stream, after, run.length);
}

function parse<Value>(schema: z.ZodType<Value>, json: string, fault: string): Value {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new Error(`${fault}: it is not JSON.`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Error(`${fault}: ${describeFaults(parsed.error, 'line')}`);
  return parsed.data;
}
