// A transcript has no row for the request that writes a summary. The mod tells of it, and so do a headless run's totals.
import { sideThreads } from '@economizer/contracts/side-threads';
import type { RequestEvent, TraceEvent, Usage } from '@economizer/contracts/trace';
import { type Fields, fields, name, text } from '@economizer/traces/fields';
import { asInReplies } from '@economizer/traces/readers/claude-totals';
import { anthropicUsage, usageWithout } from '@economizer/traces/readers/usage';
import type { SideRequest } from '../../conversation/conversation';

export const isSummary = (event: TraceEvent): event is RequestEvent =>
  event.type === 'request' && event.subagent === sideThreads.compaction;

export function summaryRequest({ model, usage: counts, ttl }: Fields): SideRequest {
  const usage = anthropicUsage(fields(counts));
  if (ttl === '1h') [usage.cacheWrite, usage.cacheWrite1h] = [0, usage.cacheWrite + usage.cacheWrite1h];
  return { model: name(asInReplies(text(model) ?? '')) ?? 'unknown', usage, at: Date.now() };
}

const usagesOn = (model: string, requests: readonly SideRequest[]): Usage[] =>
  requests.filter((request) => request.model === model).map(({ usage }) => usage);

/** The reader counts all usage that the transcript lacks as the summary's. This takes the levers' own requests out of it. */
export function withoutOwn(event: TraceEvent, own: readonly SideRequest[]): TraceEvent {
  if (!isSummary(event)) return event;
  const parts = usagesOn(event.model, own);
  return parts.length > 0 ? { ...event, usage: usageWithout(event.usage, parts), reportedUsd: undefined } : event;
}

/** Whether a supposed summary is only the levers' own requests, as it is for a model that wrote none. */
export const isOnlyOwn = (summary: RequestEvent, own: readonly SideRequest[]): boolean =>
  usageWithout(summary.usage, usagesOn(summary.model, own)).output === 0;
