import { z } from 'zod';

/** What can be missing or approximate in a task's usage, and how a report says so after "In 3 tasks, ". */
const explanations = {
  'usage-missing': 'the agent recorded no usage for some requests, so the total is too low.',
  'input-missing': 'the agent recorded only output tokens, so the total is far too low.',
  'output-undercounted': 'the agent logged fewer output tokens than its replies hold, so the total is too low.',
  'subagent-missing': "some or all of a subagent's requests were not found, so the total is too low.",
  'compaction-missing': "the agent did not record what a compaction's summary cost, so the total is too low.",
  'shared-out': 'the agent recorded only totals. They are exact, but their split among requests is approximate.',
  impossible: 'a number of tokens was too large to be true, and is left out.',
} as const;

export type Gap = keyof typeof explanations;
export const gapSchema = z.enum(Object.keys(explanations) as [Gap, ...Gap[]]);

/** How many tasks have each gap. */
export type GapCounts = Partial<Record<Gap, number>>;

export function countGaps(counts: GapCounts, gaps: readonly Gap[] = [], tasks = 1): void {
  for (const gap of gaps) counts[gap] = (counts[gap] ?? 0) + tasks;
}

/** The sentences that stand beside a total. */
export function gapNotes(counts: GapCounts): string[] {
  return gapSchema.options.flatMap((gap) => {
    const tasks = counts[gap] ?? 0;
    return tasks > 0 ? `In ${tasks.toLocaleString('en-US')} task${tasks === 1 ? '' : 's'}, ${explanations[gap]}` : [];
  });
}
