import type { Database, RootDatabase } from 'lmdb';
import { write } from './disk';

/** No UTF-8 text has this byte, so it can end a name made of any characters, and bound a range of them. */
const boundary = Buffer.of(0xff);

export const numberBytes = 6;

export type Table = Database<string, Buffer>;

export function openTable(root: RootDatabase, name: string): Table {
  return root.openDB<string, Buffer>({ name, keyEncoding: 'binary', encoding: 'string' });
}

/** Big-endian, so that keys sort as their numbers do. */
export function numberKey(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(numberBytes);
  bytes.writeUIntBE(value, 0, numberBytes);
  return bytes;
}

export function keyOf(group: string, member: string | number): Buffer {
  return Buffer.concat([
    Buffer.from(group),
    boundary,
    typeof member === 'number' ? numberKey(member) : Buffer.from(member),
  ]);
}

export function groupOf(key: Buffer): string {
  return key.toString('utf8', 0, key.indexOf(boundary));
}

export function memberOf(key: Buffer): string {
  return key.toString('utf8', key.indexOf(boundary) + 1);
}

export function rangeOf(group: string, prefix = ''): { start: Buffer; end: Buffer } {
  const start = keyOf(group, prefix);
  return { start, end: Buffer.concat([start, boundary]) };
}

const keysPerTransaction = 1_000;

/** Visits a range in many short transactions, so that a long job holds up neither requests nor other writers. */
export async function sweep(
  table: Table,
  range: { start?: Buffer; end?: Buffer },
  visit: (key: Buffer) => void,
): Promise<void> {
  let last: Buffer | undefined;
  do {
    const rest = last ? { ...range, start: last, exclusiveStart: true } : range;
    last = await write(table, () => {
      const keys = [...table.getKeys({ ...rest, limit: keysPerTransaction })];
      keys.forEach(visit);
      return keys[keysPerTransaction - 1];
    });
  } while (last);
}
