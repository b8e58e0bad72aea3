import type { TaskEnd } from '@economizer/contracts/trace';
import type { RawCall } from '../capture/call';
import { contentOf, type Fields, fields, list, name, text, time } from '../fields';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import { disjointUsage } from './usage';

const endings = new Map<unknown, TaskEnd['reason']>([
  ['stop', 'completed'],
  ['error', 'error'],
]);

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

  constructor(private readonly recording: Recording) {}

  read(entry: Fields): void {
    const { recording } = this;
    const at = time(entry.timestamp);
    if (entry.type === 'session') {
      recording.conversation = name(entry.id);
      recording.startIn(text(entry.cwd));
    } else if (entry.type === 'compaction') recording.compaction(at);
    // The session file has `message` entries; `--mode json` prints the same messages as `message_end`.
    else if (entry.type === 'message' || entry.type === 'message_end') {
      const message = fields(entry.message);
      if (entry.type === 'message_end') recording.mode = 'headless';
      this.message(message, time(message.timestamp) ?? at);
    }
  }

  private message(message: Fields, at: number | undefined): void {
    const { recording } = this;
    if (message.role === 'user') recording.begin(at);
    else if (message.role === 'toolResult') {
      const input = this.pending.get(message.toolCallId);
      this.pending.delete(message.toolCallId);
      const call = piCall(text(message.toolName) ?? '', input, contentOf(message.content), message.isError === true);
      recording.call({ ...call, at });
    } else if (message.role === 'assistant') {
      const { input, cacheRead, cacheWrite, output } = fields(message.usage);
      const usage = disjointUsage(input, cacheRead, cacheWrite, output);
      if (usage.input + usage.cacheRead + usage.output > 0) recording.request(message.model, usage, at);
      if (message.responseId) recording.task.origin ??= JSON.stringify([message.responseId, at]);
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
