import { dayMs } from '@economizer/format/day';
import { addEstimate, type Advice, type AgainstDefaults, emptyEstimate, type Estimate } from './estimate';
import type { TaskEffect } from './task';

/** What the preset `lean` would have saved, whichever preset was replayed. */
export interface LeanResult extends Estimate {
  againstDefaults: AgainstDefaults;
  /** The 30 days up to the newest task. Null where no task has a time. */
  lastMonth: (Estimate & { from: number; to: number; costUsd: number }) | null;
  advice: Advice[];
}

/** Adds up what `lean` would have done to each task. */
export class LeanTally {
  readonly result: LeanResult;

  constructor(newestAt: number | undefined) {
    this.result = {
      ...emptyEstimate(),
      againstDefaults: { savedByDefaultsUsd: 0, usd: 0, pessimisticUsd: 0 },
      lastMonth: newestAt ? { ...emptyEstimate(), from: newestAt - 30 * dayMs, to: newestAt, costUsd: 0 } : null,
      advice: [],
    };
  }

  add(at: number | undefined, costUsd: number, { lean, byDefaults, advice }: TaskEffect): void {
    const { result } = this;
    addEstimate(result, lean);
    result.againstDefaults.savedByDefaultsUsd += byDefaults.usd;
    result.againstDefaults.usd += lean.usd - byDefaults.usd;
    result.againstDefaults.pessimisticUsd += lean.pessimisticUsd - byDefaults.pessimisticUsd;
    if (result.lastMonth && (at ?? 0) > result.lastMonth.from) {
      addEstimate(result.lastMonth, lean);
      result.lastMonth.costUsd += costUsd;
    }
    for (const each of advice) {
      const same = result.advice.find(({ text }) => text === each.text);
      if (same) same.usd += each.usd;
      else result.advice.push({ ...each });
    }
  }
}
