import { type Recorded, storageFormat } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import type { Platform, RawRecord } from '../ports';
import { archivedCollections, archiveName, type Header, type Line } from './lines';

const eventsAtOnce = 200;
const maxOpenTasks = 1_000_000;

/** The text of an export, taken while the service runs. Learned state is left out: it follows from the streams. */
export async function* exportOf(platform: Platform): AsyncGenerator<string> {
  // Listed before the heads are read, so that a task which closes meanwhile is in one or the other.
  const open = await platform.traces.idle(Number.MAX_SAFE_INTEGER, maxOpenTasks);
  // The organisation's comes first: by it an import knows at once a store that holds other data.
  const heads = [...(await platform.events.heads())].sort(
    ([a], [b]) => Number(b === organisationStream) - Number(a === organisationStream),
  );
  yield `${JSON.stringify({ format: archiveName, storageFormat, heads } satisfies Header)}\n`;

  let lines = 0;
  for await (const some of contentOf(platform, heads, open)) {
    lines += some.length;
    yield some.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
  yield `${JSON.stringify({ kind: 'end', lines } satisfies Line)}\n`;
}

async function* contentOf(
  { events, traces, documents }: Platform,
  heads: Header['heads'],
  open: string[],
): AsyncGenerator<Line[]> {
  for (const [stream, head] of heads) {
    for (let after = 0; after < head; after += eventsAtOnce) {
      const read = await events.readStored(stream, after, Math.min(eventsAtOnce, head - after));
      yield read.map((recorded) => ({ kind: 'event', stream, recorded: recorded as Recorded }));
    }
  }
  // Whatever has happened to them since, they are open as far as the exported streams know.
  const reopened = (record: RawRecord): Line => ({ kind: 'piece', record: { ...record, open: true } });
  for (const task of open) yield (await traces.of(task)).map(reopened);
  for (const collection of archivedCollections) {
    for (const { key, value } of await documents.list(collection)) {
      const detail = (await documents.get<unknown, unknown>(collection, key))?.detail;
      yield [{ kind: 'document', shelf: collection, key, value, detail }];
    }
  }
}
