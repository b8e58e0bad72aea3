import type { Listed, ListQuery } from '@economizer/contracts/api/conversations';
import { dayMs } from '@economizer/format/day';
import { shardOf } from '../books/stamps';
import { matcherOf, type Period } from '../reports/filter';
import {
  type Bounds,
  type Index,
  type List,
  type ListedConversation,
  type ListedTask,
  listPrefix,
  type Lists,
} from './pages';
import { totalOf } from './spend';

export type Unit = 'conversation' | 'task';
export type Row = Listed & { actor: string };
type Entry = [id: string, task: ListedTask];

/** A page that may hold a row for the ranking, none of which scores more than `bound`. */
export interface Candidate {
  repo: string;
  page: string;
  bound: number;
}

/** Keeps the first `size` rows of a sorted list, of pages that are added in any order. */
export class Ranking {
  private ranked: { score: number; row: Row }[] = [];
  /** No row that scores less can be among the first. */
  private floor = -Infinity;
  private readonly matches: (conversation: ListedConversation) => boolean;
  /** Of the actor to whom the list is limited, or empty. */
  private readonly shard: string;
  /** Absent for all time, which includes the tasks that have none. */
  private readonly span?: { from: number; until: number };

  constructor(
    private readonly unit: Unit,
    private readonly query: ListQuery,
    period: Period | undefined,
    private readonly size: number,
  ) {
    this.matches = matcherOf(query);
    this.shard = query.actor === undefined ? '' : shardOf(query.actor);
    if (period) this.span = { from: Date.parse(period.from) || 0, until: Date.parse(period.to) + dayMs };
  }

  /** No row within these bounds scores more. */
  boundOf(bounds: Bounds | undefined): number {
    return (this.query.sort === 'time' ? bounds?.lastAt : bounds?.[`${this.unit}Cost`]) ?? 0;
  }

  /** Whether a repository can change the ranking as it stands. */
  needs({ shards, bounds }: Lists): boolean {
    return !!bounds && shards.includes(this.shard) && this.overlaps(bounds) && this.boundOf(bounds) >= this.floor;
  }

  /** `index` joins those of the period's months. */
  candidatesIn(repo: string, index: Index): Candidate[] {
    const prefix = this.shard && listPrefix(this.shard);
    return Object.entries(index).flatMap(([page, bounds]) =>
      page.startsWith(prefix) && this.overlaps(bounds) ? { repo, page, bound: this.boundOf(bounds) } : [],
    );
  }

  canUse({ bound }: Candidate): boolean {
    return bound >= this.floor;
  }

  add(repo: string, list: List): void {
    for (const conversation of Object.values(list)) {
      if (!this.matches(conversation)) continue;
      const entries = Object.entries(conversation.tasks).filter(([, { at }]) => this.covers(at));
      for (const some of this.unit === 'task' ? entries.map((entry) => [entry]) : [entries]) {
        const score = this.scoreOf(some);
        const row = score >= this.floor && rowOf(repo, conversation, some);
        if (row) this.ranked.push({ score, row });
      }
    }
    if (this.ranked.length >= this.size * (this.floor === -Infinity ? 1 : 1.5)) this.trim();
  }

  rows(): Row[] {
    this.trim();
    return this.ranked.map(({ row }) => row);
  }

  private trim(): void {
    // Ties go by id, so that pages of the list neither repeat nor miss a row.
    this.ranked.sort((a, b) => b.score - a.score || (a.row.id < b.row.id ? -1 : 1));
    this.ranked = this.ranked.slice(0, this.size);
    this.floor = this.ranked[this.size - 1]?.score ?? -Infinity;
  }

  private overlaps({ firstAt, lastAt }: Bounds): boolean {
    return !this.span || (lastAt >= this.span.from && firstAt < this.span.until);
  }

  private covers(at: number | undefined): boolean {
    const { span } = this;
    return !span || (at !== undefined && at >= span.from && at < span.until);
  }

  private scoreOf(entries: Entry[]): number {
    return this.query.sort === 'time'
      ? entries.reduce((last, [, { at = 0, outcome }]) => (outcome ? Math.max(last, at) : last), 0)
      : entries.reduce((sum, [, { nanoUsd }]) => sum + nanoUsd, 0);
  }
}

/** Undefined where none of the entries is a task. */
function rowOf(repo: string, { actor, agent, mode, workload }: ListedConversation, entries: Entry[]): Row | undefined {
  const tasks = entries.filter(([, { outcome }]) => outcome).sort(([, a], [, b]) => (a.at ?? 0) - (b.at ?? 0));
  const [[id] = [], [, last] = []] = [tasks[0], tasks.at(-1)];
  if (id === undefined || !last?.outcome) return undefined;
  return {
    ...{ id, repo, actor, agent, mode, workload },
    source: last.source,
    at: last.at ?? null,
    tasks: tasks.length,
    turns: tasks.reduce((sum, [, { turns }]) => sum + turns, 0),
    ...totalOf(entries.map(([, task]) => task)),
    outcome: last.outcome,
  };
}
