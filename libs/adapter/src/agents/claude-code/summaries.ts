// A transcript has no row for the request that writes a summary. The mod tells of it, and so do a headless run's totals.
import { sideThreads } from '@economizer/contracts/side-threads';
import type { RequestEvent, TraceEvent, Usage } from '@economizer/contracts/trace';
import { type Fields, fields, name, text } from '@economizer/traces/fields';
import { asInReplies } from '@economizer/traces/readers/claude-totals';
import { anthropicUsage, less, withLifetimes } from '@economizer/traces/readers/usage';
import type { SideRequest } from '../../conversation/conversation';

export const isSummary = (event: TraceEvent): event is RequestEvent =>
  event.type === 'request' && event.subagent === sideThreads.compaction;

export function summaryRequest({ model, usage: counts, ttl }: Fields): SideRequest {
  const usage = anthropicUsage(fields(counts));
  return {
    model: name(asInReplies(text(model) ?? '')) ?? 'unknown',
    usage: withLifetimes(usage, { ephemeral_1h_input_tokens: ttl === '1h' ? usage.cacheWrite : 0 }),
    at: Date.now(),
  };
}

const usagesOn = (model: string, requests: readonly SideRequest[]): Usage[] =>
  requests.filter((request) => request.model === model).map(({ usage }) => usage);

/** The reader takes all that the totals hold beyond the transcript for the summary, and so our own requests too. */
export function withoutOwn(event: TraceEvent, own: readonly SideRequest[]): TraceEvent {
  if (!isSummary(event)) return event;
  const parts = usagesOn(event.model, own);
  return parts.length > 0 ? { ...event, usage: less(event.usage, parts), reportedUsd: undefined } : event;
}

/** So on a model that wrote no summary, it finds one that is nothing but our own requests. */
export const isOnlyOwn = (summary: RequestEvent, own: readonly SideRequest[]): boolean =>
  less(summary.usage, usagesOn(summary.model, own)).output === 0;
