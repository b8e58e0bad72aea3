// Part of the plugin: it runs inside the agent.
import { within } from '@economizer/network/deadline';
import type { Ask } from '../../host/plugin-client';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { compactionDue } from '../../host/plugin-compaction';
import type { Answer, Client, Message, Part } from './api';

/** OpenCode stores the request for a compaction at once. */
const queueMs = 2_000;
/** Without it, a context that a compaction leaves above the size would be compacted at every step. */
const leastGrowth = 20_000;

const sizeOf = ({ tokens }: Message['info']): number =>
  tokens ? tokens.input + tokens.output + tokens.cache.read + tokens.cache.write : 0;

/** Has OpenCode compact a session, as its own limit would: before the next request, and then the task goes on. */
export class Compactor {
  /** By session: its newest finished reply, since its last compaction. */
  private readonly replies = new Map<string, Message['info']>();
  /** By session that has been compacted: the size at which it started again, or 0 until that is known. */
  private readonly restarts = new Map<string, number>();
  /** By session: what to tell the person once the compaction that we asked for is done. */
  private readonly notices = new Map<string, string>();
  private readonly queueing = new Map<string, () => void>();

  constructor(
    private readonly ask: Ask<Answer>,
    private readonly client: Client,
  ) {}

  replied(info: Message['info']): void {
    const id = info.sessionID;
    if (info.summary) {
      this.replies.delete(id);
      this.restarts.set(id, 0);
      return;
    }
    this.replies.set(id, info);
    if (this.restarts.get(id) === 0) this.restarts.set(id, sizeOf(info));
  }

  /** For the request that writes a session's summary. */
  instructionsFor(id: string): string[] {
    return this.notices.has(id) ? [summaryInstructions] : [];
  }

  compacted(id: string): void {
    const message = this.notices.get(id);
    this.notices.delete(id);
    if (message) void this.client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => undefined);
  }

  stored({ type, sessionID }: Part): void {
    if (type === 'compaction') this.queueing.get(sessionID)?.();
  }

  /** Call it only while a request is sure to follow: a compaction ends with a message that tells the model to go on. */
  async compactIfDue(id: string, levers: string[] | undefined): Promise<void> {
    const reply = this.replies.get(id);
    if (!reply || sizeOf(reply) < (this.restarts.get(id) ?? 0) + leastGrowth) return;
    // Calls that run side by side ask only once.
    this.replies.delete(id);
    const { providerID, modelID } = reply;
    const message = await compactionDue(this.ask, levers, { id, contextTokens: sizeOf(reply) });
    if (!message) return;
    this.notices.set(id, message);
    const queued = new Promise<void>((resolve) => this.queueing.set(id, resolve));
    // This answers only when the whole task has ended.
    void this.client.session
      .summarize({ path: { id }, body: { providerID, modelID, auto: true } })
      .catch(() => undefined);
    await within(queueMs, queued);
    this.queueing.delete(id);
  }
}
