import type { RequestEvent, Usage } from '@economizer/contracts/trace';
import type { RawCall } from '../capture/call';
import { contentOf, count, type Fields, fields, isFields, list, name, text, time } from '../fields';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import { inclusiveUsage } from './usage';

const refusal =
  /^(?:Tool ".*" not found|Tool execution (?:denied|blocked|for)|params |Command rejected|\[Operation Cancelled)/;
/** What Gemini CLI itself says in the user's name. */
const ownWords = /^(?:<(?:session_context|state_snapshot)>|System: (?:Potential loop|Please continue))/;
/** The answer that it writes for the model, after the summary that replaces a history. */
const afterSummary = 'Got it. Thanks for the additional context!';

/** A Gemini CLI call, from its result as the model saw it. A shell's exit code is only in that text. */
export function geminiCall(tool: string, input: unknown, shown: string, isError: boolean): RawCall {
  // What hooks add follows the result, and has no `<` of its own.
  const output = shown
    .replace(/\n*<hook_context>[^<]*<\/hook_context>$/, '')
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  const call: RawCall = { tool, input, output, outputChars: shown.length };
  if (isError) return { ...call, status: refusal.test(output) ? 'refused' : 'failed' };
  if (tool !== 'run_shell_command') return call;
  const start = /^Output: /m.exec(output);
  const footer =
    /(?:\n(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .{0,80})){1,5}$/.exec(output);
  const exitCode = Number(/Exit Code: (\d{1,9})/.exec(footer?.[0] ?? '')?.[1] ?? 0);
  return { ...call, output: output.slice(start ? start.index + start[0].length : 0, footer?.index), exitCode };
}

export function geminiUsage({ input, tool, cached, output, thoughts }: Fields): Usage {
  return inclusiveUsage(count(input) + count(tool), cached, 0, count(output) + count(thoughts));
}

/** Reads both the JSON file of older versions and the log of newer ones, which writes a message again as it grows. */
class GeminiReader implements Reader {
  private readonly requests = new Map<unknown, RequestEvent>();
  /** Ids of the prompts and finished calls that have been read. */
  private readonly seen = new Set<unknown>();
  /** A prompt begins a task only once it is answered: a history that is rewritten repeats its prompts under new ids. */
  private prompt?: { at?: number; text: string };

  constructor(private readonly recording: Recording) {}

  read(record: Fields): void {
    const { recording } = this;
    recording.conversation ??= name(record.sessionId);
    // Only the name of the file's folder tells the parent.
    if (record.kind === 'subagent') recording.thread ??= { parent: '', name: recording.conversation ?? 'subagent' };
    if (fields(record.$patch).removeIds) this.prompt = undefined;
    const messages = record.messages ?? fields(record.$set).messages;
    for (const message of messages === undefined ? [record] : list(messages)) {
      if (message.type === 'gemini') this.reply(message);
      else if (message.type === 'error' && !this.prompt) recording.endsAs('error');
      else if (message.type === 'user' && !this.seen.has(message.id)) {
        this.seen.add(message.id);
        const isPrompt = list(message.content).every((part) => !part.functionResponse);
        const said = isPrompt ? contentOf(message.content) : '';
        if (isPrompt && !ownWords.test(said)) this.prompt = { at: time(message.timestamp), text: said };
      }
    }
  }

  private reply(message: Fields): void {
    const { recording } = this;
    const isCopy = Array.isArray(message.content) && !message.tokens && !message.toolCalls;
    if (isCopy && contentOf(message.content) === afterSummary) recording.compaction({ at: time(message.timestamp) });
    if (isCopy) return;
    if (this.prompt && !this.requests.has(message.id)) {
      recording.begin(this.prompt.at);
      recording.prompted(this.prompt.text);
      this.prompt = undefined;
    }
    if (isFields(message.tokens)) {
      const usage = geminiUsage(message.tokens);
      const known = this.requests.get(message.id);
      const at = time(message.timestamp);
      const identity = at === undefined ? undefined : [message.id, at];
      if (known) known.usage = usage;
      else this.requests.set(message.id, recording.request(message.model, usage, { at, identity }));
    }
    const calls = list(message.toolCalls);
    recording.endsAs(calls.length > 0 ? 'interrupted' : 'completed');
    for (const { id, name: tool, args, status, result, timestamp } of calls) {
      if (this.seen.has(id) || !/^(?:success|error|cancelled)$/.test(text(status) ?? '')) continue;
      this.seen.add(id);
      const { output, error } = fields(fields(list(result)[0]?.functionResponse).response);
      const call = geminiCall(text(tool) ?? '', args, text(error ?? output) ?? '', status !== 'success');
      recording.call({ ...call, at: time(timestamp) });
    }
  }
}

export const gemini: Format = {
  agent: 'gemini',
  recognises: (record) => typeof record.sessionId === 'string' && 'projectHash' in record,
  open: (recording) => new GeminiReader(recording),
};
