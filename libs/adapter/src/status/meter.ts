import type { MergedRequests } from '@economizer/contracts/api/bill';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { RequestEvent } from '@economizer/contracts/trace';
import { addUsage, isPlaceholder, noUsage, promptTokens } from '@economizer/pricing/usage';
import { lifetimeMs, openAiLifetimeMs } from '@economizer/simulation/cache';

/** What a conversation has used. It holds tokens, and the service prices them, so the organisation's own prices apply. */
export interface Meter {
  /** Requests that have the same price are merged, so this stays small however long the conversation runs. */
  requests: Record<string, MergedRequests>;
  /** The conversation had begun before we saw it. */
  isPartial?: boolean;
  isSubscription?: boolean;
  /** The size of the main thread's last prompt. */
  contextTokens?: number;
  /** Absent where the provider does not say how long it keeps a prompt. */
  cache?: { lifetimeMs: number; expiresAt: number };
}

/** The prompt sizes at which providers' prices rise are all multiples of this. */
const sizeStepTokens = 8_000;

function cacheLifetimeOf({ model, usage }: RequestEvent, before: number | undefined): number | undefined {
  if (/(^|\/)(gpt-|o\d)/.test(model)) return openAiLifetimeMs;
  if (!model.includes('claude')) return undefined;
  if (usage.cacheWrite1h > 0) return lifetimeMs['1h'];
  if (usage.cacheWrite > 0) return lifetimeMs['5m'];
  // A read renews an entry for the time for which it was written.
  return usage.cacheRead > 0 ? (before ?? lifetimeMs['5m']) : 0;
}

/** Changes `meter` in place. */
export function addRequest(meter: Meter, request: RequestEvent): void {
  if (isPlaceholder(request)) return;
  const { model, provider, tier, speed, region, usage, reportedUsd, subagent, at = Date.now() } = request;
  const size = promptTokens(usage);
  const key = [model, provider, tier, speed, region, Math.ceil(size / sizeStepTokens), !reportedUsd].join();
  const merged = (meter.requests[key] ??= { model, provider, tier, speed, region, usage: noUsage(), requests: 0 });
  addUsage(merged.usage, usage);
  merged.requests++;
  if (reportedUsd) merged.reportedUsd = (merged.reportedUsd ?? 0) + reportedUsd;

  if (subagent === undefined) meter.contextTokens = size;
  else if (subagent !== sideThreads.keepAlive) return;
  const keptMs = cacheLifetimeOf(request, meter.cache?.lifetimeMs);
  meter.cache = keptMs === undefined ? undefined : { lifetimeMs: keptMs, expiresAt: at + keptMs };
}
