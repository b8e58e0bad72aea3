import { hashOf } from '@economizer/contracts/hash';
import { putLast } from '@economizer/learning/recency';
import type { Evidence } from '../fact';
import { corroborate, type Corroboration } from '../safety/corroboration';
import type { Sighting } from './mine';

const maxPending = 64;

/** A mined fact, with its evidence until enough conversations have shown it. */
export interface PendingFact {
  key: string;
  corroboration: Corroboration;
  /** One from each conversation; dropped once the fact has been proposed. */
  evidence?: Evidence[];
}

/** Adds a sighting to its pending fact. The list is kept from the least to the most recently seen. */
export function recordSighting(pending: PendingFact[], { fact, signature }: Sighting, evidence: Evidence): PendingFact {
  const key = hashOf(fact.id, signature).slice(0, 12);
  const at = pending.findIndex((each) => each.key === key);
  const entry = pending[at] ?? { key, corroboration: null, evidence: [] };
  putLast(pending, entry, at, maxPending);

  const { origin } = evidence;
  entry.corroboration = corroborate(entry.corroboration, origin);
  if (entry.evidence?.every((each) => each.origin.conversation !== origin.conversation)) entry.evidence.push(evidence);
  return entry;
}
