import { parseJson } from '@economizer/contracts/json';
import type { RawCall } from '../capture/call';
import { count, type Fields, fields, integer, list, name, text, time } from '../fields';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import { inclusiveUsage } from './usage';

/** A Copilot CLI call, from its result as the model saw it. A shell's exit code is only in that text. */
export function copilotCall(tool: string, input: unknown, shown: string, success: boolean): RawCall {
  const call: RawCall = { tool, input, output: shown, outputChars: shown.length };
  const exit = /\n?<[^<>\n]{0,60} with exit code (\d{1,9})>\s{0,2}$/.exec(shown);
  if (exit) return { ...call, output: shown.slice(0, exit.index), exitCode: Number(exit[1]) };
  if (success) return call;
  return {
    ...call,
    status:
      /^(?:Tool '.*' does not exist|Permission denied and|Permission to run this tool was denied|Denied by|The user rejected)/.test(
        shown,
      )
        ? 'refused'
        : 'failed',
  };
}

class CopilotReader implements Reader {
  private readonly pending = new Map<unknown, Fields>();
  private model: unknown;
  private hasUsageRecords = false;

  constructor(private readonly recording: Recording) {}

  read(event: Fields): void {
    const { recording } = this;
    const data = fields(event.data);
    const at = time(event.timestamp);
    const subagent = name(event.agentId ?? data.parentToolCallId);
    switch (event.type) {
      case 'session.start':
        this.start(data);
        break;
      case 'session.model_change':
        this.model = data.newModel;
        break;
      case 'user.message':
        if (subagent === undefined && data.delivery !== 'steering') recording.begin(at);
        break;
      case 'session.usage_record':
        this.hasUsageRecords = true;
        this.request(fields(data.usage), at, subagent);
        break;
      case 'assistant.message':
        // Older versions record only the output of each request.
        if (!this.hasUsageRecords && count(data.outputTokens) > 0) {
          recording.request(data.model ?? this.model, inclusiveUsage(0, 0, 0, data.outputTokens), at, subagent);
        }
        if (subagent === undefined) recording.endsAs(list(data.toolRequests).length > 0 ? 'interrupted' : 'completed');
        break;
      case 'tool.execution_start':
        this.pending.set(data.toolCallId, data);
        break;
      case 'tool.execution_complete':
        this.complete(data, at, subagent);
        break;
      case 'session.compaction_complete':
        // The request for the summary gets no usage record.
        if (count(fields(data.compactionTokensUsed).inputTokens) > 0) {
          this.request(fields(data.compactionTokensUsed), at, subagent);
        }
        if (data.success !== false) recording.compaction(at, subagent);
        break;
      case 'session.error':
      case 'abort':
        recording.endsAs(event.type === 'abort' ? 'interrupted' : 'error');
        break;
      case 'session.shutdown':
        recording.close();
    }
  }

  private request(usage: Fields, at: number | undefined, subagent: string | undefined): void {
    const { model = this.model, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = usage;
    this.recording.request(
      model,
      inclusiveUsage(inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens),
      at,
      subagent,
    );
  }

  private start(data: Fields): void {
    const { recording } = this;
    const { cwd, repository, repositoryHost = 'github.com' } = fields(data.context);
    this.model = data.selectedModel;
    recording.conversation = name(data.sessionId);
    recording.agentVersion = name(data.copilotVersion);
    if (typeof repository === 'string') recording.remote = `https://${text(repositoryHost) ?? ''}/${repository}`;
    recording.startIn(text(cwd));
  }

  private complete(data: Fields, at: number | undefined, subagent: string | undefined): void {
    const asked = this.pending.get(data.toolCallId);
    if (!asked) return;
    this.pending.delete(data.toolCallId);
    const input =
      typeof asked.arguments === 'string' ? (parseJson(asked.arguments) ?? asked.arguments) : asked.arguments;
    const shown = text(fields(data.error).message ?? fields(data.result).content) ?? '';
    const call = copilotCall(text(asked.toolName) ?? '', input, shown, data.success !== false);
    this.recording.call({
      ...call,
      exitCode: integer(fields(data.shellExecution).exitCode) ?? call.exitCode,
      at,
      subagent,
    });
  }
}

export const copilot: Format = {
  agent: 'copilot',
  recognises: (event) => event.type === 'session.start' && typeof fields(event.data).sessionId === 'string',
  open: (recording) => new CopilotReader(recording),
};
