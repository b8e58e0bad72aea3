import type { Fact } from '../fact';
import type { Reviewed } from '../lifecycle/review';
import { isContradicted, isDisputed, type Standing } from '../lifecycle/standing';
import type { Backing } from '../safety/backing';

/** What one repository's tasks showed of a fact in one environment. */
export interface EnvironmentResult {
  environment: string;
  /** Doubted: contradicted once, perhaps on a broken machine. Disputed: by a trusted task, or repeatedly. */
  result: 'confirmed' | 'doubted' | 'disputed';
  backing: Backing;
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

function resultOf(standing: Standing): EnvironmentResult['result'] | undefined {
  if (isContradicted(standing)) return isDisputed(standing) ? 'disputed' : 'doubted';
  return standing.confirmations > 0 ? 'confirmed' : undefined;
}

export function sharingSectionOf(reviewed: readonly Reviewed[], environments: readonly string[]): SharingSection {
  const section: SharingSection = {
    environments: environments.toSorted(),
    facts: [],
    approved: [],
    forgottenTopics: [],
  };
  for (const { skill, status, ruling } of reviewed) {
    const { fact, since, places } = skill;
    if (status === 'forgotten') section.forgottenTopics.push(fact.topic);
    if (status === 'forgotten' || !fact.shareable) continue;
    if (ruling !== undefined) section.approved.push(fact.id);
    const results = places.flatMap(({ environment, standing }) => {
      const result = resultOf(standing);
      return result && environment !== '' ? [{ environment, result, backing: standing.backing }] : [];
    });
    if (results.length > 0) section.facts.push({ fact, since, results });
  }
  return section;
}
