// Part of the mod: it runs inside the agent, without Node.
import type { ModPart, ModSession, Step } from '../claude/mod';
import type { CompactionWindow } from '../claude/window';
import { summaryInstructions } from '../compaction-texts';
import { type IdleAnswer, type IdleMessages, keepAlivePrompt } from './messages';
import { dueShare, parsePlan } from './value';

const name = 'idle';
const lifetimeMs = { '5m': 5 * 60_000, '1h': 60 * 60_000 };

/** The time since the main thread's last request. */
interface Pause {
  last: Step;
  /** Its model's full name. */
  answeredBy: string;
  /** The model that the person had chosen then. Another has no cache to keep. */
  chosen: string;
  ttl: keyof typeof lifetimeMs;
  keepAlives: number;
  timer?: { cancel(): void };
}

/** Keeps the cache's clock, which Claude Code's own does not do for a keep-alive. The host decides what to do. */
export class IdlePart implements ModPart {
  private pause?: Pause;
  private sentAt = 0;
  private isBetweenTasks = true;

  constructor(
    private readonly session: ModSession,
    private readonly window: CompactionWindow,
  ) {}

  async onPrompt(): Promise<void> {
    const { session } = this;
    if (parsePlan(session.value(name)).compact !== 'return') return;
    const [at, { context, promptCache }] = await Promise.all([session.now(), session.usage()]);
    // Claude Code's own side requests keep the cache warm too.
    if (context.tokens === undefined || (promptCache?.expiresAt ?? 0) > at) return;
    const { notice } = await this.ask('returned', { contextTokens: context.tokens, at });
    if (notice) await this.window.compactNext(context.tokens, notice, () => this.ask('notCompacted', {}));
  }

  async beforeStep(step: Step): Promise<Step> {
    if (step.agentId !== undefined) return step;
    this.endPause();
    this.isBetweenTasks = false;
    if (this.session.value(name)) this.sentAt = await this.session.now();
    return step;
  }

  async afterStep(last: Step, answeredBy: string | undefined): Promise<void> {
    const { session } = this;
    if (last.agentId !== undefined || !answeredBy || !session.value(name)) return;
    const [chosen, { promptCache }] = await Promise.all([session.model(), session.usage()]);
    if (promptCache?.expiresAt === undefined) return;
    this.pause = { last, answeredBy, chosen, ttl: promptCache.ttl, keepAlives: 0 };
    await this.wait(this.pause, this.sentAt);
  }

  onTurnEnd(): Promise<void> {
    this.isBetweenTasks = true;
    return Promise.resolve();
  }

  onLeave(): Promise<void> {
    this.endPause();
    return Promise.resolve();
  }

  private endPause(): void {
    this.pause?.timer?.cancel();
    this.pause = undefined;
  }

  /** A cache's lifetime counts from the start of the request that last read it. */
  private async wait(pause: Pause, readAt: number): Promise<void> {
    const { session } = this;
    const expiresAt = readAt + lifetimeMs[pause.ttl];
    const waitMs = readAt + dueShare * lifetimeMs[pause.ttl] - (await session.now());
    if (pause !== this.pause) return;
    pause.timer = session.after(Math.max(0, Math.round(waitMs)), () => this.due(pause, expiresAt));
    if (parsePlan(session.value(name)).compact === 'return') await this.ask('cached', { expiresAt });
  }

  private async due(pause: Pause, expiresAt: number): Promise<void> {
    const { session, isBetweenTasks } = this;
    const [at, chosen, { context, rateLimits }] = await Promise.all([session.now(), session.model(), session.usage()]);
    // A timer is late where the machine has slept.
    if (pause !== this.pause || at >= expiresAt || chosen !== pause.chosen || context.tokens === undefined) return;
    const { action, notice } = await this.ask('due', {
      keepAlives: pause.keepAlives,
      contextTokens: context.tokens,
      isBetweenTasks,
      // A key can be set and not be in use.
      isSubscription: rateLimits.some(({ kind }) => kind !== 'spend_limit'),
    });
    if (action === 'keep-alive') await this.keepAlive(pause, at);
    else if (notice) await this.compact(pause, notice);
  }

  private async keepAlive(pause: Pause, at: number): Promise<void> {
    const { model, effort } = pause.last;
    // Where a lever has changed the model, Claude Code would send this to the chosen one.
    const request = { prompt: keepAlivePrompt, maxTokens: 1, effort, ...(model !== pause.chosen && { model }) };
    const { usage: counts } = await this.session.complete(request);
    const written = counts.cache_creation_input_tokens;
    const usage = {
      input: counts.input_tokens,
      cacheRead: counts.cache_read_input_tokens,
      cacheWrite: pause.ttl === '1h' ? 0 : written,
      cacheWrite1h: pause.ttl === '1h' ? written : 0,
      output: counts.output_tokens,
    };
    pause.keepAlives++;
    await this.ask('keptAlive', { model: pause.answeredBy, usage, at });
    await this.wait(pause, at);
  }

  /** Claude Code writes a summary on the chosen model. Where that is not ours, it is no cheaper now than later. */
  private async compact({ last, chosen }: Pause, notice: string): Promise<void> {
    const isAllowed = last.model === chosen && (await this.window.readOwn()).tokens !== undefined;
    if (isAllowed && (await this.session.compact(summaryInstructions))) this.session.log(notice);
    else await this.ask('notCompacted', {});
  }

  private ask<Event extends keyof IdleMessages>(event: Event, message: IdleMessages[Event]): Promise<IdleAnswer> {
    return this.session.ask(`${name}.${event}`, message);
  }
}
