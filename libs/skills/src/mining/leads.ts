import { hashOf } from '@economizer/contracts/hash';
import { putLast } from '@economizer/contracts/recency';
import type { Evidence } from '../fact';
import { backedBy, type Backing } from '../safety/backing';
import type { Sighting } from './mine';

const maxLeads = 64;

/** A sighting that waits to recur. */
export interface Lead {
  key: string;
  backing: Backing;
  /** One from each conversation; dropped once the fact has been proposed. */
  evidence?: Evidence[];
}

/** Notes a sighting. Leads are kept from the least to the most recently seen. */
export function follow(leads: Lead[], { fact, signature }: Sighting, evidence: Evidence): Lead {
  const key = hashOf(fact.id, signature).slice(0, 12);
  const at = leads.findIndex((lead) => lead.key === key);
  const lead = leads[at] ?? { key, backing: null, evidence: [] };
  putLast(leads, lead, at, maxLeads);

  const { witness } = evidence;
  lead.backing = backedBy(lead.backing, witness);
  if (lead.evidence?.every((each) => each.witness.conversation !== witness.conversation)) lead.evidence.push(evidence);
  return lead;
}
