import type { RequestEvent, Usage } from '@economizer/contracts/trace';
import { count, type Fields, fields } from '../fields';
import { disjointUsage, withLifetimes } from './usage';

/** What can start a subagent, whose requests are in the totals and in a file of their own. */
export const delegating = /^(?:Agent|Task|Skill|Workflow|SendMessage)$/;

/** The thread of a summary's request, which is no turn. */
export const compactionThread = 'compaction';

/** Claude Code marks a long context window after a model's name, but not in the model's replies. */
export const asInReplies = (model: string): string => model.replace(/\[.*/, '');

function usageIn(totals: Fields): Usage {
  const { inputTokens, cacheReadInputTokens, cacheCreationInputTokens, outputTokens } = totals;
  return withLifetimes(disjointUsage(inputTokens, cacheReadInputTokens, cacheCreationInputTokens, outputTokens), {
    ephemeral_1h_input_tokens: totals.cacheCreationEphemeral1hInputTokens,
  });
}

/**
 * A transcript has no row for a compaction's request. Each process ends with the conversation's totals so far, so what
 * they have gained beyond the requests that were read is what stayed out.
 */
export class Totals {
  /** Since the last totals. */
  readonly requests: RequestEvent[] = [];
  compactedAt?: number;
  /** Whether the next totals may hold requests that another file tells of. */
  areShared = false;
  private last: Fields = {};

  /** By model. Empty unless there was a compaction and nothing would be counted twice. */
  unlisted(modelUsage: Fields): { model: string; usage: Usage; at: number }[] {
    const { last, compactedAt: at, areShared } = this;
    const requests = this.requests.splice(0);
    Object.assign(this, { last: modelUsage, compactedAt: undefined, areShared: false });
    if (at === undefined || areShared) return [];
    return Object.entries(modelUsage).flatMap(([key, totals]) => {
      const model = asInReplies(key);
      const read = requests.filter((request) => request.model === model);
      if (read.length === 0) return [];
      const usage = usageIn(fields(totals));
      for (const known of [usageIn(fields(last[key])), ...read.map((request) => request.usage)]) {
        for (const kind of Object.keys(usage) as (keyof Usage)[]) usage[kind] = count(usage[kind] - known[kind]);
      }
      return usage.output > 0 ? { model, usage, at } : [];
    });
  }
}
