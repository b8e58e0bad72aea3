import { type Fields, fields, text } from '@economizer/traces/fields';
import { sizeOf, Tail } from '@economizer/traces/readers/tail';
import type { LiveContext, LiveLever } from '../binding';
import { Polls } from '@economizer/traces/readers/codex-polls';

/** How soon the end of a command, or a person's message, is noticed. */
const checkMs = 100;

/**
 * Tells Codex's hook before each request whether to hold it back. The hook asks again and again, so that a host which
 * hangs holds nothing for long, and a lever that is turned off lets go at once.
 */
export class CodexWait implements LiveLever {
  private readonly polls = new Polls();
  private tail?: Tail;
  private held?: { request: unknown; since: number };
  private historySize = 0;

  constructor(private readonly context: LiveContext<string>) {}

  async answer(_: string, payload: Fields): Promise<{ againInMs?: number }> {
    const transcript = text(payload.transcript) ?? '';
    // No command runs before this process's first request, so what the transcript held until then is not read.
    this.tail ??= new Tail(transcript, sizeOf(transcript));
    for (const record of await this.tail.read()) this.polls.read(fields(record.payload));
    if (!this.held || this.held.request !== payload.request)
      this.held = { request: payload.request, since: Date.now() };

    // The terminal interface adds a message to this file at once, and to the transcript only before the next request.
    const historySize = sizeOf(transcript.replace(/\/sessions\/[\d/]+[^/]*$/, '/history.jsonl'));
    const hasPersonWritten = historySize !== this.historySize;
    this.historySize = historySize;
    const hasTimeLeft = Date.now() - this.held.since < 1_000 * parseInt(this.context.value() ?? '0');
    if (this.polls.isWaiting && hasTimeLeft && !hasPersonWritten) return { againInMs: checkMs };
    this.polls.requested();
    return {};
  }
}
