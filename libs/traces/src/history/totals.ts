import { countGaps, type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import type { TracePart } from '@economizer/contracts/trace';
import { gapsOf } from '../digest/gaps';
import { isImpossibleUsage } from '../digest/plausible';

export interface Totals {
  tasks: number;
  requests: number;
  tokens: { input: number; cacheRead: number; cacheWrite: number; output: number };
}

export function totalsOf(tasks: readonly Pick<TracePart, 'events'>[]): Totals {
  const tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  let requests = 0;
  for (const { events } of tasks) {
    for (const event of events) {
      if (event.type !== 'request') continue;
      requests++;
      if (isImpossibleUsage(event.usage)) continue;
      tokens.input += event.usage.input;
      tokens.cacheRead += event.usage.cacheRead;
      tokens.cacheWrite += event.usage.cacheWrite + event.usage.cacheWrite1h;
      tokens.output += event.usage.output;
    }
  }
  return { tasks: tasks.length, requests, tokens };
}

/** What is known to be missing or approximate in the totals of these tasks, in sentences. */
export function notesOn(tasks: readonly Pick<TracePart, 'events' | 'end'>[]): string[] {
  const counts: GapCounts = {};
  for (const task of tasks) countGaps(counts, gapsOf(task));
  return gapNotes(counts);
}
