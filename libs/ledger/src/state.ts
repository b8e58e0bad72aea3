import type { Finding, Ruling } from '@economizer/contracts/ledger';
import type { CatalogTool } from '@economizer/contracts/trace';
import type { Curve } from './books/curve';
import type { Page } from './books/page';
import type { CacheEvidence, CachePrior } from './cache/choice';
import type { Warmth } from './cache/lifetime';
import type { Conversations } from './conversations/recent';
import type { Experiment } from './statistics/experiment';
import type { TrialRecord } from './trials/record';

export interface LedgerSection {
  /** The stamp of each month's page. */
  stamps: Record<string, number>;
  /** By `priorGroup`. */
  cache: Record<string, CacheEvidence>;
  /** The policy against the control group, since a fallback was last lifted. */
  control: Experiment;
  /** Counts the fallbacks that were lifted, and keeps the evidence from before the last. */
  lifted?: { count: number; at: number; control: Experiment };
  fallback?: Finding & { at: number };
  trials: TrialRecord[];
  rulings: (Ruling & { at: number })[];
}

export interface LedgerState {
  section: LedgerSection;
  curve: Curve;
  conversations: Conversations;
  /** By `priorGroup`: the prefix that conversations share. */
  shared: Record<string, Warmth['shared']>;
  /** By `priorGroup`: the tools whose size a trace told, for when they are masked. */
  tools: Record<string, CatalogTool[]>;
}

export interface LedgerShapes {
  state: LedgerState;
  section: LedgerSection;
  page: Page;
  entry: Page;
  prior: CachePrior;
}
