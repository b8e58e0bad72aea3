import { limits } from '@economizer/contracts/limits';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { ReportedCost, RequestEvent, Usage } from '@economizer/contracts/trace';
import { totalUsage } from '@economizer/pricing/usage';
import { shareReportedCosts } from '../digest/reported-cost';
import { count, type Fields, fields, name } from '../fields';
import type { RecordedTask, Recording } from './recording';
import { dollars } from './request';
import { disjointUsage, shareOf, usageWithout } from './usage';

/** The tools that can start a subagent, whose requests are in the totals and in a file of their own. */
export const startsSubagent = /^(?:Agent|Task|Skill|Workflow|SendMessage)$/;

/** Claude Code marks a long context window after a model's name, but not in the model's replies. */
export const asInReplies = (model: string): string => model.replace(/\[.*/, '');

function usageIn(totals: Fields): Usage {
  const { inputTokens: input, cacheReadInputTokens: read, cacheCreationInputTokens: written } = totals;
  return disjointUsage(input, read, written, totals.outputTokens, totals.cacheCreationEphemeral1hInputTokens);
}

const requestsOf = ({ events }: RecordedTask): RequestEvent[] => events.filter((event) => event.type === 'request');

/** A stream's rows tell only the start of each reply's output. Its result has the totals, which are shared out. */
export function shareOutput(task: RecordedTask, result: Fields): void {
  const requests = requestsOf(task);
  const raise = (some: RequestEvent[], total: unknown, all = some): void => {
    const missing = count(count(total) - totalUsage(all).output);
    some.forEach(({ usage }, at) => (usage.output = count(usage.output + shareOf(missing, some.length, at))));
  };
  const main = requests.filter(({ subagent }) => subagent === undefined);
  raise(main, fields(result.usage).output_tokens);
  for (const [model, totals] of Object.entries(fields(result.modelUsage))) {
    const all = requests.filter((request) => request.model === model);
    const subagents = all.filter(({ subagent }) => subagent !== undefined);
    // These totals also cover earlier runs of the conversation, unless the rest of them agrees with this run.
    if (totalUsage(all).cacheRead === fields(totals).cacheReadInputTokens)
      raise(subagents, fields(totals).outputTokens, all);
  }
  task.gaps = task.gaps.filter((gap) => gap !== 'output-undercounted');
}

/** Each process ends with the conversation's totals so far, by model, and with what Claude Code takes them to cost. */
export class Totals {
  compactedAt?: number;
  /** Whether the next totals may include requests that are recorded in another file, such as a subagent's. */
  includeOthers = false;
  private last: Fields = {};
  /** The requests that earlier totals held. */
  private readonly covered = new Set<RequestEvent>();
  private firstTask = 0;

  constructor(private readonly recording: Recording) {}

  read({ modelUsage, hasUnknownModelCost }: Fields): void {
    const { recording, last } = this;
    const gained = Object.entries(fields(modelUsage)).map(([key, totals]) => {
      const [now, before] = [fields(totals), fields(last[key])];
      const usd = dollars(Number(now.costUSD) - Number(before.costUSD ?? 0)) ?? 0;
      return { model: name(asInReplies(key)) ?? 'unknown', usage: usageWithout(usageIn(now), [usageIn(before)]), usd };
    });
    const requests = recording.tasks
      .slice(this.firstTask)
      .flatMap(requestsOf)
      .filter((request) => !this.covered.has(request));
    requests.push(...gained.flatMap((each) => this.summaryIn(each, requests)));
    // For a model that it does not know, Claude Code takes another's price.
    const costs = hasUnknownModelCost ? [] : gained.filter(({ usd }) => usd > 0).slice(0, limits.reportedCosts);
    shareReportedCosts(requests, costs);
    // The digest shares these out again: live, the requests are sent already, and a subagent's are in another file.
    const task = recording.tasks.findLast(({ events }) => events.length > 0);
    if (task && costs.length > 0) task.reportedCosts = costs;

    for (const request of requests) this.covered.add(request);
    this.firstTask = Math.max(0, recording.tasks.length - 1);
    Object.assign(this, { last: fields(modelUsage), compactedAt: undefined, includeOthers: false });
  }

  /**
   * A transcript has no row for a compaction's request, so that is what the totals have gained beyond the requests read.
   * A terminal's totals come too late to tell which task it belongs to.
   */
  private summaryIn({ model, usage: gained }: ReportedCost, requests: readonly RequestEvent[]): RequestEvent[] {
    const { recording, compactedAt: at } = this;
    const read = requests.filter((request) => request.model === model).map(({ usage }) => usage);
    if (at === undefined || this.includeOthers || recording.mode !== 'headless' || read.length === 0) return [];
    const usage = usageWithout(gained, read);
    if (usage.output === 0) return [];
    const { speed, region, provider } = requests.findLast((request) => request.model === model) ?? {};
    const facts = { subagent: sideThreads.compaction, identity: [at, model, usage], speed, region, provider };
    return [Object.assign(recording.request(model, usage, facts), { at })];
  }
}
