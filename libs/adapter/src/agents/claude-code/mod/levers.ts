// Part of the mod: it runs inside the agent, without Node.
import type { ModPart, ModSession, Spawn, Step } from '@economizer/levers/claude/mod';
import { modParts } from '@economizer/levers/claude/parts';
import { statusEvent } from '../../../status/messages';
import { StatusLine } from '../../../status/status-line';
import type { Chunk, StepResult, Stream } from '../engine';
import type { Answer } from '../messages';

/** Claude Code lets a mod pass its `$` only to top-level functions, so the parts get these in its place. */
export type AgentCalls = Omit<ModSession, 'value' | 'isInForce' | 'report' | 'lastModel' | 'show'> & {
  status(text: string | undefined): void;
};

type Send = (step: Step) => Stream;

/** A person's choice holds for the process, and so also after `/clear`. */
const overridden = new Set<string>();

/** Tells the levers' parts of one conversation's events. A part that fails is passed over, and the agent goes on. */
export class ModLevers {
  private readonly parts: ModPart[];
  private readonly lastModels = new Map<string | undefined, string>();
  private readonly shown = new Map<string, string>();
  private status?: string;
  private costLine?: StatusLine;
  private cost?: string;
  private values: Record<string, string> = {};
  private inForce: string[] = [];
  private hasHadValues = false;

  constructor(private readonly calls: AgentCalls) {
    this.parts = modParts({
      ...calls,
      value: (lever) => (overridden.has(lever) ? undefined : this.values[lever]),
      isInForce: (lever) => this.inForce.includes(lever),
      report: (lever, event, message) => {
        if (event === 'overridden') overridden.add(lever);
        return calls.ask(`${lever}.${event}`, message);
      },
      lastModel: (agentId) => this.lastModels.get(agentId),
      show: (lever, text) => {
        this.shown.set(lever, text);
        this.showStatus();
      },
    });
  }

  /** Takes what the host says of the levers in any of its answers. */
  update({ values = this.values, inForce = this.inForce, showsStatus }: Answer): void {
    if (showsStatus) this.costLine ??= this.newCostLine();
    [this.values, this.inForce] = [values, inForce];
    this.hasHadValues ||= Object.keys(values).length > 0;
    this.showStatus();
  }

  async tell(event: (part: ModPart) => Promise<unknown> | undefined): Promise<void> {
    for (const part of this.hasHadValues ? this.parts : []) await event(part)?.catch(() => undefined);
  }

  async prompt(isCommand: boolean): Promise<void> {
    for (const lever of overridden)
      if (lever in this.values) await this.calls.ask(`${lever}.skipped`, { reason: 'chosen-by-user' });
    await this.tell((part) => part.onPrompt?.({ isCommand }));
  }

  /** Whether the main thread runs on another model than the one that Claude Code writes summaries with. */
  isMovedFrom(chosen: string): boolean {
    return (this.lastModels.get(undefined) ?? chosen) !== chosen;
  }

  async endTurn(): Promise<void> {
    await this.tell((part) => part.onTurnEnd?.());
    this.costLine?.refresh();
  }

  async leave(): Promise<void> {
    this.costLine?.stop();
    this.cost = undefined;
    await this.tell((part) => part.onLeave?.());
    this.update({ values: {} });
  }

  async spawn(spawn: Spawn, start: (spawn: Spawn) => Promise<{ agentId?: string; model?: string }>): Promise<object> {
    const chosen = this.parts.map((part) => part.modelFor?.(spawn)).find(Boolean);
    // Claude Code may refuse a model that the organisation forbids.
    const moved = chosen ? await start({ ...spawn, model: chosen }).catch(() => undefined) : undefined;
    const started = moved?.agentId ? moved : await start(spawn);
    const { agentId, model } = started;
    if (agentId && model) await this.tell((part) => part.onSpawned?.(spawn, { agentId, model }));
    return started;
  }

  /** Sends a request as the levers want it. Where a model of our choice fails, it goes to the agent's own. */
  async *step(given: Step, send: Send, signal: { aborted: boolean }): Stream {
    let step = given;
    await this.tell((part) => part.beforeStep?.(step).then((changed) => (step = changed)));
    const fallback = this.parts.map((part) => part.fallbackFor?.(step)).find(Boolean);
    this.lastModels.set(step.agentId, step.model);
    let result = yield* fallback ? unlessFailed(send(step), signal) : send(step);
    if (!result) {
      step = { ...step, model: fallback ?? step.model };
      this.lastModels.set(step.agentId, step.model);
      result = yield* send(step);
    }
    this.costLine?.stepped();
    const answeredBy = result.usage?.model;
    await this.tell((part) => part.afterStep?.(step, answeredBy));
    return result;
  }

  private newCostLine(): StatusLine {
    const { calls } = this;
    return new StatusLine({
      read: async () => calls.ask(statusEvent, { cacheExpiresAt: (await calls.usage()).promptCache?.expiresAt }),
      show: (text) => {
        this.cost = text;
        this.showStatus();
      },
      after: (ms, work) => calls.after(ms, work),
    });
  }

  /** A mod has a line of its own, apart from the person's `statusLine`. */
  private showStatus(): void {
    const texts = [...this.shown].filter(([lever]) => lever in this.values).map(([, text]) => text);
    const status = [this.cost, ...texts].filter(Boolean).join(' · ') || undefined;
    if (status !== this.status) this.calls.status(status);
    this.status = status;
  }
}

/** Holds a response back until the model has said something. One that fails before then is dropped, with its error. */
async function* unlessFailed(
  stream: Stream,
  signal: { aborted: boolean },
): AsyncGenerator<Chunk, StepResult | undefined> {
  const held: Chunk[] = [];
  for (;;) {
    const next = await stream.next();
    if (next.done) {
      if (!signal.aborted && !next.value.usage) return undefined;
      yield* held;
      return next.value;
    }
    held.push(next.value);
    if (next.value.kind !== 'engine') break;
  }
  yield* held;
  return yield* stream;
}
