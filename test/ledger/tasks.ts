import type { Actor, Digest } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { type TracePart, tracePartSchema } from '@economizer/contracts/trace';
import { digestOf } from '@economizer/traces/digest/digest';

/** At list price, per million: $5 input, $0.50 read, $6.25 written for 5 minutes, $10 for an hour, $25 output. */
export const model = 'claude-opus-4-8';
export const minute = 60_000;
export const june = Date.parse('2026-06-10T09:00:00Z');
export const fleet: Actor = { id: 'fleet', trusted: true, team: 'platform' };

export function request(usage: object, more: object = {}) {
  return { type: 'request', model, usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, ...usage }, ...more };
}

/** A request that costs this many dollars, none of them for its prompt. */
export const costing = (usd: number) => request({ output: Math.round(usd * 40_000) });

let conversations = 0;

export function part(events: object[], { success, ...header }: Record<string, unknown> = {}): TracePart {
  const task = {
    agent: 'claude-code',
    conversation: `c${++conversations}`,
    prompt: 0,
    mode: 'headless',
    startedAt: june,
  };
  return tracePartSchema.parse({ task: { ...task, ...header }, events, end: { reason: 'completed' }, success });
}

export function task(events: object[], header: Record<string, unknown> = {}, actor = fleet): Digest {
  return digestOf(part(events, header), actor);
}

export const closed = (digest: Digest) => ({ type: 'task-closed' as const, digest });

export function corrected(before: Digest, changes: Partial<Digest>) {
  const old = Object.fromEntries(Object.keys(changes).map((key) => [key, before[key as keyof Digest]]));
  return { type: 'task-corrected' as const, digest: { ...before, ...changes }, before: old };
}

export function inArm(treated: boolean, more: object = {}) {
  const arm = treated ? { arm: 'treatment', probability: 0.9 } : { arm: 'control', probability: 0.1 };
  return { assignment: { ...arm, policyVersion: 'v', ...more } };
}

export function inTrial(id: string, on: boolean) {
  return inArm(true, { trials: [{ id, lever: 'any', arm: on ? 'on' : 'off', probability: 0.5 }] });
}

/** Bills requests as a provider's prompt cache does: a prefix that all conversations share, and each one's history. */
export class Provider {
  private prefixUsedAt = -Infinity;
  private readonly histories = new Map<string, { at: number; tokens: number }>();

  constructor(
    private readonly lifetime: CacheLifetime,
    private readonly prefixTokens: number,
  ) {}

  bill(conversation: string, at: number, historyTokens: number, output = 300) {
    const alive = (since: number) => at - since <= (this.lifetime === '5m' ? 5 : 60) * minute;
    const last = this.histories.get(conversation);
    const tokens = this.prefixTokens + historyTokens;
    const cacheRead = last && alive(last.at) ? last.tokens : alive(this.prefixUsedAt) ? this.prefixTokens : 0;
    this.histories.set(conversation, { at, tokens });
    this.prefixUsedAt = at;
    return request(
      { cacheRead, [this.lifetime === '5m' ? 'cacheWrite' : 'cacheWrite1h']: tokens - cacheRead, output },
      { at },
    );
  }
}

/** People's conversations, one after another: four prompts of five turns, with this pause before each prompt. */
export function conversationsWith(
  pauseMs: number,
  provider: Provider,
  count: number,
  header = {},
  injected = 0,
): Digest[] {
  const tasks: Digest[] = [];
  let at = june;
  for (let index = 0; index < count; index++) {
    const conversation = `c${++conversations}`;
    let history = 500 + injected;
    for (let prompt = 0; prompt < 4; prompt++) {
      const startedAt = (at += pauseMs);
      const events = Array.from({ length: 5 }, () => provider.bill(conversation, (at += 10_000), (history += 2_000)));
      tasks.push(task(events, { conversation, prompt, startedAt, mode: 'interactive', ...header }));
    }
  }
  return tasks;
}

/** One imported task whose context grows by 10,000 tokens a request. */
export function growingTo(tokens: number, header: Record<string, unknown> = {}): TracePart {
  const provider = new Provider('5m', 20_000);
  const at = (header.startedAt as number | undefined) ?? june;
  const events = Array.from({ length: tokens / 10_000 - 2 }, (_, index) =>
    provider.bill('c', at + index * 10_000, (index + 1) * 10_000),
  );
  return part(events, { source: 'import', ...header });
}
