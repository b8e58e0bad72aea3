import { sideThreads } from '@economizer/contracts/side-threads';
import type { CompactionEvent, RequestEvent } from '@economizer/contracts/trace';
import { promptTokens } from '@economizer/pricing/usage';
import { count, type Fields, fields, isFields } from '../fields';
import type { Recording } from './recording';
import type { RequestFacts } from './request';
import { inclusiveUsage } from './usage';

const tokenKinds = ['input_tokens', 'cached_input_tokens', 'cache_write_input_tokens', 'output_tokens'] as const;

/** Makes requests of a rollout's usage. Its methods say whether they found one. */
export class CodexUsage {
  /** The settings in force. */
  readonly facts: RequestFacts = {};
  /** Newer versions write a record for each request, beside the counts. */
  hasRecords = false;
  private model: unknown;
  private totals: Fields = {};
  private requests = 0;
  private contextTokens?: number;
  /** The newest request, until a call or a prompt follows it. */
  private unanswered?: RequestEvent;
  /** The newest compaction, until the context's new size is known. */
  private compaction?: CompactionEvent;

  constructor(private readonly recording: Recording) {}

  settings({ model = this.model, effort = this.facts.effort, service_tier: tier = this.facts.tier }: Fields): void {
    this.model = model ?? this.model;
    Object.assign(this.facts, { effort, tier });
  }

  /** These settings name a tier only where one is set. It is the one asked for; the one served is not recorded. */
  threadSettings({ service_tier: tier }: Fields): void {
    this.facts.tier = tier === 'fast' ? 'priority' : tier;
  }

  /** The running totals go on from those of the history that was copied. */
  inherit(info: Fields): void {
    this.totals = fields(info.total_token_usage ?? this.totals);
  }

  /** A call or a prompt has followed the newest request, which therefore wrote no summary. */
  workGoesOn(): void {
    this.unanswered = undefined;
  }

  record(record: Fields, thread: string | undefined, at: number | undefined): boolean {
    this.hasRecords = true;
    this.model = record.model ?? this.model;
    return (record.thread_id ?? thread) === thread && this.request(fields(record.usage), at);
  }

  /** Codex repeats this event without a new request; the running totals then stay the same. */
  tokenCount(info: Fields, at: number | undefined): boolean {
    const [before, now, last] = [this.totals, fields(info.total_token_usage), fields(info.last_token_usage)];
    if (this.compaction && count(last.input_tokens) === 0 && count(last.total_tokens) > 0) {
      this.compaction.tokensAfter = count(last.total_tokens);
      this.settleCompaction();
    }
    if (this.hasRecords) return false;
    if (tokenKinds.every((kind) => count(now[kind]) === count(before[kind])) && info.total_token_usage) return false;
    if (isFields(info.total_token_usage)) this.totals = now;
    if (isFields(info.last_token_usage)) return this.request(last, at);
    return this.request(
      Object.fromEntries(tokenKinds.map((kind) => [kind, count(now[kind]) - count(before[kind])])),
      at,
    );
  }

  request(counts: Fields, at: number | undefined): boolean {
    const { recording } = this;
    const [prompt, read, written, output] = tokenKinds.map((kind) => count(counts[kind]));
    if (prompt === 0 && output === 0) return false;
    const usage = inclusiveUsage(prompt, read, written, output);
    const identity = at === undefined ? undefined : [recording.conversation, this.requests++, at];
    this.settleCompaction();
    this.unanswered = recording.request(this.model, usage, { ...this.facts, at, identity });
    this.contextTokens = promptTokens(usage) + usage.output;
    return true;
  }

  compacted(at: number | undefined): void {
    // Only the records tell of a summary's request, which comes just before.
    const summary = this.hasRecords ? this.unanswered : undefined;
    if (summary) summary.subagent = sideThreads.compaction;
    this.workGoesOn();
    this.settleCompaction();
    this.compaction = this.recording.compaction({
      at,
      before: summary ? promptTokens(summary.usage) : this.contextTokens,
    });
    this.recording.unsettled.add(this.compaction);
  }

  private settleCompaction(): void {
    if (this.compaction) this.recording.unsettled.delete(this.compaction);
    this.compaction = undefined;
  }
}
