import type { Digest, Outcome } from '@economizer/contracts/digest';
import type { Spend } from './spend';

// Conversations are listed a few dozen to a page, in the order of their arrival. A month's index tells which pages have
// tasks of that month, and how dear and how late any of them can be, so that a sorted list reads only a few.

export interface ListedTask extends Spend, Pick<Digest, 'source'> {
  at?: number;
  turns: number;
  /** Absent for what telemetry tells beside an adapter's trace, which is spend and no task. */
  outcome?: Outcome;
}

export interface ListedConversation<Task = ListedTask> extends Pick<Digest, 'agent' | 'mode' | 'workload'> {
  actor: string;
  team?: string;
  /** By id. */
  tasks: Record<string, Task>;
}

/** By a hash of the conversation. In an entry, null removes a task. */
export type List<Task = ListedTask> = Record<string, ListedConversation<Task>>;

/** Nothing on a page is outside these. A correction never narrows them. */
export interface Bounds {
  firstAt: number;
  lastAt: number;
  /** Both in billionths of a dollar. */
  taskCost: number;
  conversationCost: number;
}

/** By the name of a list's page. */
export type Index = Record<string, Bounds>;

/** In a repository's section, so that a list can pass over the repository without a query. */
export interface Lists {
  /** A character for each shard that has a page. */
  shards: string;
  bounds?: Bounds;
}

/** A longer conversation is listed and shown in parts, so that no page grows without limit. */
export const promptsPerPart = 1_000;

export const listPrefix = (shard: string): string => `list-${shard}/`;
export const indexPage = (month: string): string => `index-${month}`;

/** Changes `list` in place, as the next one does `index`. */
export function foldList(list: List<ListedTask | null>, entry: List<ListedTask | null>): List<ListedTask | null> {
  for (const [key, { tasks, ...facts }] of Object.entries(entry)) {
    const all = Object.entries({ ...list[key]?.tasks, ...tasks }).filter(([, task]) => task !== null);
    // Telemetry knows less of a conversation than its trace does.
    const isLesser = Object.values(tasks).every((task) => task === null || task.source === 'telemetry');
    list[key] = { ...facts, ...(isLesser && list[key]), tasks: Object.fromEntries(all) };
  }
  return list;
}

export function widened(known: Bounds | undefined, added: Bounds): Bounds {
  const { firstAt, lastAt, taskCost, conversationCost } = known ?? added;
  return {
    firstAt: Math.min(firstAt, added.firstAt),
    lastAt: Math.max(lastAt, added.lastAt),
    taskCost: Math.max(taskCost, added.taskCost),
    conversationCost: Math.max(conversationCost, added.conversationCost),
  };
}

export function foldIndex(index: Index, entry: Index): Index {
  for (const [page, added] of Object.entries(entry)) index[page] = widened(index[page], added);
  return index;
}
