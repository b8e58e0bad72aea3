import { createReadStream, statSync } from 'node:fs';
import { text as textOf } from 'node:stream/consumers';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields, text } from '@economizer/traces/fields';
import type { LiveContext, LiveLever } from '../binding';
import { Polls } from '@economizer/traces/readers/codex-polls';

/** How soon the end of a command, or a person's message, is noticed. */
const checkMs = 100;

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/**
 * Tells Codex's hook before each request whether to hold it back. The hook asks again and again, so that a host which
 * hangs holds nothing for long, and a lever that is turned off lets go at once.
 */
export class CodexWait implements LiveLever {
  private readonly polls = new Polls();
  private offset?: number;
  private held?: { request: unknown; since: number };
  private historySize = 0;

  constructor(private readonly context: LiveContext<string>) {}

  async answer(_: string, payload: Fields): Promise<{ againInMs?: number }> {
    const transcript = text(payload.transcript) ?? '';
    await this.readOn(transcript);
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

  /** No command runs before this process's first request, so what the transcript held until then is not read. */
  private async readOn(transcript: string): Promise<void> {
    const start = (this.offset ??= sizeOf(transcript));
    if (sizeOf(transcript) <= start) return;
    const added = await textOf(createReadStream(transcript, { start }));
    const whole = added.slice(0, added.lastIndexOf('\n') + 1);
    this.offset = start + Buffer.byteLength(whole);
    for (const line of whole.split('\n')) this.polls.read(fields(fields(parseJson(line)).payload));
  }
}
