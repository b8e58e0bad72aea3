import type { Digest } from '@economizer/contracts/digest';
import type { Settings } from '@economizer/contracts/settings';
import type { LearningFromUse } from '../lever';
import { numberOf, type NumberSetting } from '../setting';
import { valueOf } from './value';

const conversations = { min: 1, max: 10_000, isInteger: true };

export const settings = {
  neverUsed: {
    name: 'listings.minConversations',
    description: 'Conversations that must have been offered a skill or agent type before it is listed by name only.',
    default: 10,
    ...conversations,
  },
  onceUsed: {
    name: 'listings.conversationsAfterUse',
    description: 'The same, counted from its last use, for one that has been used.',
    default: 50,
    ...conversations,
  },
} satisfies Record<string, NumberSetting>;

interface Entry {
  id: string;
  /** Of its description, when that was last shown. */
  tokens: number;
  /** The conversations that were offered it since its last use. */
  unused: number;
  wasUsed?: true;
}

/** So that a value stays within its limit. Those that were listed longest ago go first. */
const entriesKept = 500;
const mostTokens = 2_000;

function observe(before: Entry[] = [], { listings = [], usedEntries = [], prompt }: Digest): Entry[] | undefined {
  const known = new Map(before.map((entry) => [entry.id, entry]));
  const listed = new Map(listings.flatMap(({ entries }) => entries).map(({ id, tokens }) => [id, tokens]));
  for (const [id, tokens] of listed) {
    const entry = { id, tokens: 0, unused: 0, ...known.get(id) };
    // In steps of ten, so that a reworded description seldom changes the policy.
    if (tokens > 0) entry.tokens = Math.min(mostTokens, Math.round(tokens / 10) * 10);
    if (prompt === 0) entry.unused++;
    known.delete(id);
    known.set(id, entry);
  }
  for (const id of usedEntries) known.set(id, { id, tokens: 0, ...known.get(id), unused: 0, wasUsed: true });
  return known.size > 0 ? [...known.values()].slice(-entriesKept) : undefined;
}

function value(entries: Entry[], chosen: Settings): string | undefined {
  const isUnused = ({ unused, wasUsed }: Entry): boolean =>
    unused >= numberOf(chosen, wasUsed ? settings.onceUsed : settings.neverUsed);
  return valueOf(entries.filter((entry) => entry.tokens > 0 && isUnused(entry)));
}

export const fromUse: LearningFromUse<Entry[]> = { observe, value };
