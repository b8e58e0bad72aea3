import { storageFormat } from '@economizer/contracts/events';
import type { Located } from './ports';

// What both stores must do alike.

export const erasedEvent = { type: 'erased' } as const;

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

export type Position = Pick<Located, 'stream' | 'seq' | 'at'>;

/** Within a stream the number decides, because the clocks of two writers can disagree. */
export function isNewer(one: Position, other: Position | undefined): boolean {
  if (!other) return true;
  return one.stream === other.stream ? one.seq > other.seq : one.at > other.at;
}
