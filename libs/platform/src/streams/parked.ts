import type { Delivery } from '../ports';

/** Batches that could not be recorded, and whose sender may never hear of it. The key is a hash of the batch. */
export const parkedShelf = 'parked';

export interface Parked {
  at: number;
  actor: string;
  repo?: string;
  bytes: number;
  reason: string;
}

export interface ParkedDetail {
  body: string;
  sender: Delivery['sender'];
}
