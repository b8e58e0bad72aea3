import { addEstimate, type AgainstDefaults, emptyEstimate, type Estimate } from './estimate';
import type { TaskEffect } from './task';

/** What the preset `lean` would have saved, whichever preset was replayed. */
export interface LeanResult extends Estimate {
  againstDefaults: AgainstDefaults;
}

export function emptyLean(): LeanResult {
  return { ...emptyEstimate(), againstDefaults: { savedByDefaultsUsd: 0, usd: 0, pessimisticUsd: 0 } };
}

/** Adds to `total` in place. */
export function addLean(total: LeanResult, { lean, byDefaults }: TaskEffect): void {
  addEstimate(total, lean);
  total.againstDefaults.savedByDefaultsUsd += byDefaults.usd;
  total.againstDefaults.usd += lean.usd - byDefaults.usd;
  total.againstDefaults.pessimisticUsd += lean.pessimisticUsd - byDefaults.pessimisticUsd;
}
