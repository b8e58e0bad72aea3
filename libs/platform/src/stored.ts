import { storageFormat } from '@economizer/contracts/events';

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
