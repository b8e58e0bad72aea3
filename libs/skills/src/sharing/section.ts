import type { Fact } from '../fact';
import type { Reviewed } from '../lifecycle/review';
import { isContradicted, isDisputed, type EvidenceSummary } from '../lifecycle/summary';
import type { Corroboration } from '../safety/corroboration';

/** What one repository's tasks showed of a fact in one environment. */
export interface EnvironmentResult {
  environment: string;
  /** Doubted: contradicted once, perhaps on a broken machine. Disputed: by a trusted task, or repeatedly. */
  result: 'confirmed' | 'doubted' | 'disputed';
  corroboration: Corroboration;
}

/** A repository's part in shared skills. It holds no counts, so that it seldom changes. */
export interface SharingSection {
  /** Where its latest tasks ran. */
  environments: string[];
  facts: { fact: Fact; since: number; results: EnvironmentResult[] }[];
  /** Ids that its admins approved, and topics on which they forgot a skill. */
  approved: string[];
  forgottenTopics: string[];
}

function resultOf(summary: EvidenceSummary): EnvironmentResult['result'] | undefined {
  if (isContradicted(summary)) return isDisputed(summary) ? 'disputed' : 'doubted';
  return summary.confirmations > 0 ? 'confirmed' : undefined;
}

export function sharingSectionOf(reviewed: readonly Reviewed[], seen: readonly string[]): SharingSection {
  const section: SharingSection = { environments: seen.toSorted(), facts: [], approved: [], forgottenTopics: [] };
  for (const { skill, status, decision } of reviewed) {
    const { fact, since, byEnvironment } = skill;
    if (status === 'forgotten') section.forgottenTopics.push(fact.topic);
    if (status === 'forgotten' || !fact.shareable) continue;
    if (decision !== undefined) section.approved.push(fact.id);
    const results = byEnvironment.flatMap(({ environment, summary }) => {
      const result = resultOf(summary);
      return result && environment !== '' ? [{ environment, result, corroboration: summary.corroboration }] : [];
    });
    if (results.length > 0) section.facts.push({ fact, since, results });
  }
  return section;
}
