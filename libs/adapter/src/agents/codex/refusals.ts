import { type Fields, fields, text, time } from '@economizer/traces/fields';
import { Tail } from '@economizer/traces/readers/tail';
import type { Refusal } from '../agent';

/** Where one thread's requests stand, going by its transcript. */
class ThreadWatcher {
  private model = 'the model';
  private hasAnswer = false;
  private isRunning = false;
  private lastAt = 0;
  private error?: Fields;
  private readonly calls = new Set<unknown>();

  constructor(private readonly tail: Tail) {}

  async refusalSince(since: number, deadlineMs: number): Promise<Refusal | undefined> {
    for (const record of await this.tail.read()) if ((time(record.timestamp) ?? 0) >= since) this.read(record);
    const isOverdue = this.isRunning && this.calls.size === 0 && Date.now() - this.lastAt > deadlineMs;
    if (this.lastAt < since || !(this.error ?? isOverdue)) return undefined;
    // Codex has a name for each error that may pass, and none for a 400.
    return { model: this.model, isLasting: !this.hasAnswer && this.error?.codex_error_info === 'other' };
  }

  private read({ type: kind, payload, timestamp }: Fields): void {
    const { type, model, call_id: call, error } = fields(payload);
    this.lastAt = time(timestamp) ?? 0;
    if (kind === 'turn_context') this.model = text(model) ?? this.model;
    if (kind === 'token_usage_record') this.hasAnswer = true;
    if (type === 'function_call' || type === 'custom_tool_call') this.calls.add(call);
    if (type === 'function_call_output' || type === 'custom_tool_call_output') this.calls.delete(call);
    if (type !== 'task_started' && type !== 'task_complete' && type !== 'turn_aborted') return;
    this.isRunning = type === 'task_started';
    this.error = error ? fields(error) : undefined;
    this.calls.clear();
  }
}

/** Looks for a failed or overdue request in a conversation's transcripts, which `files` lists. */
export function refusalFinder(
  files: () => string[],
): (since: number, deadlineMs: number) => Promise<Refusal | undefined> {
  const threads = new Map<string, ThreadWatcher>();
  return async (since, deadlineMs) => {
    for (const file of files()) if (!threads.has(file)) threads.set(file, new ThreadWatcher(new Tail(file)));
    const found = await Promise.all([...threads.values()].map((thread) => thread.refusalSince(since, deadlineMs)));
    return found.find(Boolean);
  };
}
