import type { LedgerSettings } from '@economizer/contracts/ledger';

export const evenSplit = 0.5;

/** A pilot lasts as long as its setting stands. The ledger service removes that, by an event. */
export function controlShareOf({ pilotUntil, controlShare }: LedgerSettings): number {
  return pilotUntil ? evenSplit : controlShare;
}
