import { countGaps, type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import type { TracePart } from '@economizer/contracts/trace';
import { reportedTokens, type Tokens, totalUsage } from '@economizer/pricing/usage';
import { gapsOf } from '../digest/gaps';
import { isImpossibleUsage } from '../digest/plausible';

export interface Totals {
  tasks: number;
  requests: number;
  tokens: Tokens;
}

export function totalsOf(tasks: readonly Pick<TracePart, 'events'>[]): Totals {
  const requests = tasks.flatMap(({ events }) => events.filter((event) => event.type === 'request'));
  const usage = totalUsage(requests.filter((request) => !isImpossibleUsage(request.usage)));
  return { tasks: tasks.length, requests: requests.length, tokens: reportedTokens(usage) };
}

/** What is known to be missing or approximate in the totals of these tasks, in sentences. */
export function notesOn(tasks: readonly Pick<TracePart, 'events' | 'end'>[]): string[] {
  const counts: GapCounts = {};
  for (const task of tasks) countGaps(counts, gapsOf(task));
  return gapNotes(counts);
}
