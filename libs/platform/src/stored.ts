import { type Recorded, storageFormat } from '@economizer/contracts/events';

// Rules that the embedded store and MongoDB share.

export const erasedEvent = { type: 'erased' } as const;

/** A `task-closed` event's key is unique across streams, so a task sent under two repository names is counted once. */
export function claimOf({ key, event }: Recorded<unknown>): string | undefined {
  return (event as { type?: unknown } | null)?.type === 'task-closed' ? key : undefined;
}

const documentKeyBytes = 1_200;

export function fitsDocumentKey(key: string): boolean {
  return Buffer.byteLength(key) <= documentKeyBytes;
}

export function checkDocumentKey(key: string): void {
  if (!fitsDocumentKey(key)) throw new RangeError(`A document's key may have at most ${documentKeyBytes} bytes.`);
}

export function checkStorageFormat(found: number, store: string): void {
  if (found <= storageFormat) return;
  throw new Error(
    `${store} holds storage format ${found}, and this release reads up to ${storageFormat}. Upgrade Economizer.`,
  );
}

/** MongoDB takes 16 MiB a row, and one that is too large would fail every write grouped with it. */
const rowBytes = 16_000_000;

export function checkSize(text: string, more = '', binary = 0): void {
  // A UTF-16 unit takes at most three bytes, so most rows need no counting.
  if (3 * (text.length + more.length) + binary <= rowBytes) return;
  const bytes = Buffer.byteLength(text) + Buffer.byteLength(more) + binary;
  if (bytes > rowBytes) throw new RangeError(`An event or document may have at most ${rowBytes} bytes, not ${bytes}.`);
}

export function checkedJson(value: unknown): string {
  const json = JSON.stringify(value);
  checkSize(json);
  return json;
}
