import { setTimeout as sleep } from 'node:timers/promises';
import type { TraceEvent } from '@economizer/contracts/trace';
import { type IdleAnswer, keepAlivePrompt } from '@economizer/levers/idle/messages';
import { dueShare } from '@economizer/levers/idle/value';
import { promptTokens } from '@economizer/pricing/usage';
import { openAiLifetimeMs } from '@economizer/simulation/cache';
import { type Fields, fields, list } from '@economizer/traces/fields';
import { inclusiveUsage } from '@economizer/traces/readers/usage';
import type { Conversation } from '../../conversation/conversation';
import type { Env } from '../../options';
import { type Call, withServer } from './background-server';

/** What the cache holds of a conversation. */
interface Cached {
  model: string;
  contextTokens: number;
  /** When it was last read, and how often by a keep-alive since the last real request. */
  at: number;
  keepAlives: number;
}

/** Keeps the clock of a conversation in Codex's background server, and has that server keep it warm or compact it. */
export class Pauses {
  private cached?: Cached;
  private timer?: NodeJS.Timeout;
  private notice?: string;

  /** `find` gives the conversation for as long as it is open, and keeps it open. */
  constructor(
    private readonly id: string,
    private readonly env: Env,
    private readonly find: () => Promise<Conversation | undefined>,
  ) {}

  see(event: TraceEvent): void {
    if (event.type === 'compaction' && !event.subagent) this.setClock(undefined);
    if (event.type !== 'request' || event.subagent) return;
    const { model, usage, at = Date.now() } = event;
    this.setClock({ model, contextTokens: promptTokens(usage) + usage.output, at, keepAlives: 0 });
  }

  /** No flag has given Codex our size, so the end of a task is the moment to compact at. */
  async taskEnded(): Promise<void> {
    const { notice } = await this.ask('compacting', 'context', { ...this.cached });
    if (!notice) return;
    await withServer(this.env, async (call) => {
      // The hook that tells of the end is still part of the task.
      for (let tries = 0; tries < 20 && !(await this.isIdle(call)); tries++) await sleep(100);
      await this.compact(call, notice);
    });
  }

  /** Codex shows a compaction at once. Only a hook can add who asked for it. */
  takeNotice(): string | undefined {
    const { notice } = this;
    this.notice = undefined;
    return notice;
  }

  private setClock(cached: Cached | undefined): void {
    clearTimeout(this.timer);
    this.cached = cached;
    if (!cached) return;
    const dueInMs = cached.at + dueShare * openAiLifetimeMs - Date.now();
    this.timer = setTimeout(() => void this.due(cached), dueInMs).unref();
  }

  private async due(cached: Cached): Promise<void> {
    const conversation = await this.find();
    // A machine that has slept wakes with its cache gone.
    if (!conversation?.levers.values.idle || Date.now() - cached.at >= openAiLifetimeMs) return;
    await withServer(this.env, async (call) => {
      const isBetweenTasks = await this.isIdle(call);
      if (this.cached !== cached) return;
      const { action, notice } = await this.ask('idle', 'due', { ...cached, isBetweenTasks });
      if (action === 'keep-alive') await this.keepAlive(call, cached);
      if (action === 'compact' && !(await this.compact(call, notice))) await this.ask('idle', 'notCompacted', {});
    });
  }

  private async keepAlive(call: Call, cached: Cached): Promise<void> {
    const [threadId, at] = [this.id, Date.now()];
    const [turn] = list((await call('thread/turns/list', { threadId, limit: 1 }))?.data);
    const request = { threadId, expectedTurnId: turn?.id, allowInProgressTurn: true, prompt: keepAlivePrompt };
    const { inputTokens, cachedInputTokens, outputTokens } = (await call('thread/sample', request)) ?? {};
    const usage = inclusiveUsage(inputTokens, cachedInputTokens, 0, outputTokens);
    await this.ask('idle', 'keptAlive', { model: cached.model, usage, at });
    if (this.cached === cached) this.setClock({ ...cached, at, keepAlives: cached.keepAlives + 1 });
  }

  /** A compaction would end a running task, so the thread is looked at once more. */
  private async compact(call: Call, notice?: string): Promise<boolean> {
    const isBegun = (await this.isIdle(call)) && !!(await call('thread/compact/start', { threadId: this.id }));
    if (isBegun) this.notice = notice;
    return isBegun;
  }

  private async isIdle(call: Call): Promise<boolean> {
    const { thread } = (await call('thread/read', { threadId: this.id })) ?? {};
    return fields(fields(thread).status).type === 'idle';
  }

  private async ask(lever: string, event: string, payload: Fields): Promise<IdleAnswer> {
    return (await (await this.find())?.levers.answer(lever, event, payload)) ?? {};
  }
}
