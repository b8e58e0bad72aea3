import type { Delivery } from '../ports';

// The documents that no rebuild can bring back, and that an export therefore holds.

/** The policy versions that agents were given. */
export const versionCollection = 'served-versions';

/** Which actor each person is. */
export const peopleCollection = 'people';

/** Which tasks each conversation's telemetry has made, and which traces tell of it too. */
export const exportedCollection = 'exported-conversations';

/** The budget alerts that were raised, and of those the ones that the webhook has yet to take. */
export const alertCollection = 'alerts';
export const unsentAlertCollection = 'unsent-alerts';

/** Batches that could not be recorded, and whose sender may never hear of it. The key is a hash of the batch. */
export const parkedCollection = 'parked';

export interface ParkedDetail {
  body: string;
  sender: Delivery['sender'];
}
