import { hash } from 'node:crypto';
import type { PriceFinder } from '@economizer/pricing/finder';
import { hashOf } from '@economizer/contracts/hash';
import { closedStamp, type Stamps } from '@economizer/ledger/books/stamps';

/** One repository's books as they stand. */
export interface Member {
  repo: string;
  /** The ledger's generation, whose pages these are. */
  generation: string;
  section: Stamps;
  /** Differs whenever the same pages would be priced or summarised differently. */
  method: string;
  prices: () => PriceFinder;
}

/** One month of the books of some dozens of repositories: the unit in which they are summarised. */
export interface Block {
  key: string;
  month: string;
  members: Member[];
}

const meanShardSize = 64;

/**
 * Cuts the repositories, in the order of their names, at those whose hash says so. Every replica then has the same
 * shards, a new repository changes only its own, and a pattern such as `github.com/acme/*` covers most of its shards whole.
 */
export function shardsOf(repos: readonly string[]): Map<string, string[]> {
  let shard: string[] = [];
  const shards = new Map([['first', shard]]);
  for (const repo of repos.toSorted()) {
    const id = hashOf(repo);
    if (parseInt(id.slice(0, 4), 16) % meanShardSize === 0) shards.set(id, (shard = []));
    shard.push(repo);
  }
  return shards;
}

export function blocksOf(shard: string, members: readonly Member[]): Block[] {
  const byMonth = new Map<string, Member[]>();
  for (const member of members)
    for (const month in member.section.stamps) if (!byMonth.get(month)?.push(member)) byMonth.set(month, [member]);
  return Array.from(byMonth, ([month, own]) => ({ key: `${shard}/${month}/`, month, members: own }));
}

/** Names all that a summary is made from: the pages that are not open `since` a day, and their prices. */
export function basisOf(
  { month, members }: Block,
  since: string,
  stampOf = (member: Member): number => closedStamp(member.section, month, since),
): string {
  let basis = '';
  for (const member of members) {
    const stamp = stampOf(member);
    if (stamp !== 0) basis += `${member.repo} ${member.generation} ${member.method} ${stamp}\n`;
  }
  return hash('sha256', basis);
}
