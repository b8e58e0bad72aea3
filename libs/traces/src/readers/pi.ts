import { sideThreads } from '@economizer/contracts/side-threads';
import type { TaskEnd } from '@economizer/contracts/trace';
import { isPlaceholder } from '@economizer/pricing/usage';
import type { RawCall } from '../capture/call';
import { contentOf, type Fields, fields, list, name, text, time } from '../fields';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import type { RequestFacts } from './request';
import { disjointUsage } from './usage';

const endings = new Map<unknown, TaskEnd['reason']>([
  ['stop', 'completed'],
  ['error', 'error'],
]);

/** The providers that pi reaches by a plan's login. */
const subscriptions = /^(?:openai-codex|github-copilot|google-gemini-cli|google-antigravity)$/;

/** A pi call, from its result as the model saw it. A shell's exit code is only in that text. */
export function piCall(tool: string, input: unknown, shown: string, isError: boolean): RawCall {
  const call: RawCall = { tool, input, output: shown, outputChars: shown.length };
  if (!isError) return call;
  const exit = /\n{0,3}Command exited with code (\d{1,9})$/.exec(shown);
  if (exit) return { ...call, output: shown.slice(0, exit.index), exitCode: Number(exit[1]) };
  return { ...call, status: /^(?:Tool \S+ not found|Validation failed for tool)/.test(shown) ? 'refused' : 'failed' };
}

class PiReader implements Reader {
  private readonly pending = new Map<unknown, unknown>();
  /** Of the newest reply, or as changed since. A summary's entry names none of them. */
  private readonly settings: { model?: unknown; provider?: unknown; effort?: unknown } = {};

  constructor(private readonly recording: Recording) {}

  read(entry: Fields): void {
    const { recording } = this;
    const at = time(entry.timestamp);
    if (entry.type === 'session') {
      recording.conversation = name(entry.id);
      recording.startIn(text(entry.cwd));
    } else if (entry.type === 'model_change')
      Object.assign(this.settings, { model: entry.modelId, provider: entry.provider });
    else if (entry.type === 'thinking_level_change') this.settings.effort = entry.thinkingLevel;
    else if (entry.type === 'compaction' || entry.type === 'branch_summary') {
      const isCompaction = entry.type === 'compaction';
      if (isCompaction) recording.compaction({ at, before: entry.tokensBefore });
      this.request(
        fields(entry.usage),
        { at, subagent: isCompaction ? sideThreads.compaction : sideThreads.unlisted },
        entry.id,
      );
    }
    // The session file has `message` entries; `--mode json` prints the same messages as `message_end`.
    else if (entry.type === 'message' || entry.type === 'message_end') {
      const message = fields(entry.message);
      if (entry.type === 'message_end') recording.mode = 'headless';
      this.message(message, time(message.timestamp) ?? at, message.responseId ?? entry.id);
    }
  }

  /** A fork copies entries with their ids and times. */
  private request(counts: Fields, facts: RequestFacts, id: unknown): void {
    const { model, provider, effort } = this.settings;
    const { input, cacheRead, cacheWrite, cacheWrite1h, output, cost } = counts;
    const usage = disjointUsage(input, cacheRead, cacheWrite, output, cacheWrite1h);
    if (isPlaceholder({ usage })) return;
    const identity = facts.at === undefined ? undefined : [id, facts.at, usage];
    this.recording.request(model, usage, { ...facts, provider, effort, identity, usd: fields(cost).total });
    this.recording.task.billing ??= subscriptions.test(text(provider) ?? '') ? 'subscription' : undefined;
  }

  private message(message: Fields, at: number | undefined, id: unknown): void {
    const { recording } = this;
    if (message.role === 'user') {
      recording.begin(at);
      recording.prompted(contentOf(message.content));
    } else if (message.role === 'toolResult') {
      const input = this.pending.get(message.toolCallId);
      this.pending.delete(message.toolCallId);
      const call = piCall(text(message.toolName) ?? '', input, contentOf(message.content), message.isError === true);
      recording.call({ ...call, at });
    } else if (message.role === 'assistant') {
      Object.assign(this.settings, { model: message.model, provider: message.provider });
      this.request(fields(message.usage), { at }, id);
      for (const block of list(message.content))
        if (block.type === 'toolCall') this.pending.set(block.id, block.arguments);
      recording.endsAs(endings.get(message.stopReason) ?? 'interrupted');
    }
  }
}

export const pi: Format = {
  agent: 'pi',
  recognises: (entry) => entry.type === 'session' && typeof entry.id === 'string' && 'cwd' in entry,
  open: (recording) => new PiReader(recording),
};
