import { sideThreads } from '@economizer/contracts/side-threads';
import type { RequestEvent, Usage } from '@economizer/contracts/trace';
import { promptTokens, tokenClasses } from '@economizer/pricing/usage';
import { count, type Fields, fields } from '../fields';
import type { RecordedTask, Recording } from './recording';
import { inclusiveUsage, shareOf, usageWithout } from './usage';

export function copilotUsage({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens }: Fields): Usage {
  return inclusiveUsage(inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens);
}

/** Older versions record only the output of each request, and the rest as totals by model when they shut down. */
export class ShutdownTotals {
  /** Since the last shutdown. */
  private readonly read: { request: RequestEvent; task: RecordedTask }[] = [];
  private last: Fields = {};

  constructor(private readonly recording: Recording) {}

  add(request: RequestEvent): void {
    this.read.push({ request, task: this.recording.task });
  }

  shareOut(modelMetrics: Fields, at: number | undefined): void {
    const read = this.read.splice(0);
    for (const [model, metrics] of Object.entries(modelMetrics)) {
      const known = read.filter(({ request }) => request.model === model).map(({ request }) => request.usage);
      const missing = usageWithout(gained(fields(metrics), fields(this.last[model]), known.length), known);
      const partial = known.filter((usage) => promptTokens(usage) === 0);
      partial.forEach((usage, index) => {
        for (const kind of tokenClasses)
          usage[kind] = count(usage[kind] + shareOf(missing[kind], partial.length, index));
      });
      if (partial.length === 0 && promptTokens(missing) > 0) {
        const identity = at === undefined ? undefined : [at, model, missing];
        this.recording.request(model, missing, { at, subagent: sideThreads.unlisted, identity });
      }
    }
    for (const task of new Set(read.map((each) => each.task))) {
      const isWhole = task.events.every((event) => event.type !== 'request' || promptTokens(event.usage) > 0);
      if (isWhole) task.gaps = task.gaps.map((gap) => (gap === 'input-missing' ? 'shared-out' : gap));
    }
    this.last = modelMetrics;
  }
}

/** After a resume, some versions count on from the last totals and others from zero. The number of requests tells which. */
function gained(now: Fields, before: Fields, requestsRead: number): Usage {
  const countsOn = count(fields(now.requests).count) >= count(fields(before.requests).count) + requestsRead;
  return usageWithout(copilotUsage(fields(now.usage)), countsOn ? [copilotUsage(fields(before.usage))] : []);
}
