import type { Recorded } from '@economizer/contracts/events';
import type { EvolveContext } from '@economizer/contracts/learner';
import type { CatalogTool } from '@economizer/contracts/trace';
import type { ExperimentSection } from '@economizer/experiments/section';
import type { ValueEvidence, ValuePrior } from '@economizer/levers/evidence';
import type { AdoptedPrices } from '@economizer/pricing/adoption';
import type { SeenCompactions } from '@economizer/simulation/compaction';
import type { SharedPrefix } from '@economizer/simulation/history';
import type { Curve } from './books/curve';
import type { Stamps } from './books/stamps';
import type { LedgerPage } from './fold';
import type { Lists } from './lists/pages';

export interface LedgerSection extends ExperimentSection, Stamps {
  /** All that the rules know of prices. */
  prices: AdoptedPrices;
  lists: Lists;
  /** By `priorGroup`, then by lever. */
  values: Record<string, Record<string, ValueEvidence>>;
  /** Likewise: the state of each lever that learns from use. */
  use: Record<string, Record<string, unknown> | undefined>;
}

export interface LedgerState {
  section: LedgerSection;
  curve: Curve;
  /** By shard: how many conversations are listed. */
  listed: Record<string, number>;
  /** By `priorGroup`. */
  prefixes: Record<string, SharedPrefix | undefined>;
  /** By `priorGroup`. */
  compactions: Record<string, SeenCompactions | undefined>;
  /** By `priorGroup`: the tools whose size a trace told, for when they are masked. */
  tools: Record<string, CatalogTool[]>;
}

/** By lever. */
export type LedgerPrior = Record<string, ValuePrior | undefined>;

export interface LedgerShapes {
  state: LedgerState;
  section: LedgerSection;
  page: LedgerPage;
  entry: LedgerPage;
  prior: LedgerPrior;
}

/** One event being posted to one repository's books. */
export interface Posting {
  state: LedgerState;
  recorded: Recorded;
  learning: EvolveContext<LedgerShapes>;
}

/** Agents' names come from traces, so a repository learns about only so many pairs of agent and mode. */
const groupsKept = 32;

export function hasRoom(groups: object, group: string): boolean {
  return group in groups || Object.keys(groups).length < groupsKept;
}
