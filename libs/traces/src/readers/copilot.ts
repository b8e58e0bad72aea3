import { parseJson } from '@economizer/format/json';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { RawCall } from '../capture/call';
import { count, type Fields, fields, integer, list, name, text, time } from '../fields';
import { copilotUsage, ShutdownTotals } from './copilot-totals';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import type { RequestFacts } from './request';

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
  private effort: unknown;
  private hasUsageRecords = false;
  private readonly totals: ShutdownTotals;

  constructor(private readonly recording: Recording) {
    this.totals = new ShutdownTotals(recording);
  }

  read(event: Fields): void {
    const { recording } = this;
    const data = fields(event.data);
    const at = time(event.timestamp);
    const subagent = name(event.agentId ?? data.parentToolCallId);
    const facts = {
      at,
      subagent,
      effort: this.effort,
      identity: at === undefined ? undefined : [event.id, at, event.type],
    };
    switch (event.type) {
      case 'session.start':
        this.start(data);
        break;
      case 'session.resume':
      case 'session.model_change':
        this.model = data.newModel ?? data.selectedModel ?? this.model;
        this.effort = data.reasoningEffort;
        break;
      case 'user.message':
        if (subagent !== undefined || data.delivery === 'steering') break;
        recording.begin(at);
        recording.prompted(text(data.content));
        break;
      case 'session.usage_record':
        this.hasUsageRecords = true;
        this.request(fields(data.usage), facts);
        break;
      case 'assistant.message':
        // Older versions record only the output of each request.
        if (!this.hasUsageRecords && count(data.outputTokens) > 0) {
          this.request({ model: data.model, outputTokens: data.outputTokens }, facts);
          recording.lacks('input-missing');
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
          this.request(fields(data.compactionTokensUsed), { ...facts, subagent: sideThreads.compaction });
        }
        if (data.success !== false) {
          const { trigger, preCompactionTokens: before, postCompactionTokens: after } = data;
          recording.compaction({ at, subagent, trigger, before, after });
        }
        break;
      case 'session.error':
      case 'abort':
        recording.endsAs(event.type === 'abort' ? 'interrupted' : 'error');
        break;
      case 'session.shutdown':
        if (!this.hasUsageRecords) this.totals.shareOut(fields(data.modelMetrics), at);
        recording.close();
    }
  }

  private request(usage: Fields, facts: RequestFacts): void {
    const request = this.recording.request(usage.model ?? this.model, copilotUsage(usage), facts);
    if (!this.hasUsageRecords) this.totals.add(request);
  }

  private start(data: Fields): void {
    const { recording } = this;
    const { cwd, repository, repositoryHost = 'github.com' } = fields(data.context);
    this.model = data.selectedModel;
    this.effort = data.reasoningEffort;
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
