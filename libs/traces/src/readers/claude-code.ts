import type { RequestEvent } from '@economizer/contracts/trace';
import { contentOf, count, type Fields, fields, list, name, text, time } from '../fields';
import { claudeCall, claudeToolName } from './claude-call';
import { compactionThread, delegating, Totals } from './claude-totals';
import type { Format, Reader } from './format';
import type { Recording } from './recording';
import { anthropicUsage, shareOf, tokensOfDefinition } from './usage';

/** Rows in the user's role that Claude Code writes itself, in the course of a task. */
const notPrompts = /^\s*<(?:task-notification|system-reminder|local-command-|bash-)/;

/** Reads transcripts and `--output-format stream-json`, which hold the same messages in different wrappers. */
class ClaudeCodeReader implements Reader {
  /** By message id: a message is written as one row for each of its blocks, each with the usage so far. */
  private readonly requests = new Map<string, RequestEvent>();
  private readonly latest = new Map<string | undefined, RequestEvent>();
  /** The time of each thread's newest row. */
  private readonly heardAt = new Map<string | undefined, number>();
  private readonly pending = new Map<unknown, { use: Fields; cwd?: string }>();
  private readonly answered = new Set<unknown>();
  private readonly totals = new Totals();
  private isStream = false;

  constructor(private readonly recording: Recording) {}

  read(row: Fields): void {
    const { type } = row;
    if (type === 'user' || type === 'assistant') this.message(row);
    else if (type === 'result') this.result(row);
    else if (type === 'api-request-shape') this.offerDefinitions(list(fields(row.shape).tools));
    else if (type === 'api-request-route' && row.credential === 'key') this.recording.billing = 'metered';
    else if (type === 'attachment' && fields(row.attachment).type === 'deferred_tools_delta') {
      this.offerNames(fields(row.attachment).addedNames, { deferred: true });
    } else if (type === 'cost-state') this.addUnlisted(fields(row.modelUsage));
    else if (row.subtype === 'compact_boundary') {
      this.recording.compaction(time(row.timestamp), this.threadOf(row));
      this.totals.compactedAt = time(row.timestamp);
    } else if (row.subtype === 'init') {
      this.isStream = true;
      this.identify(row);
      this.recording.begin();
      this.offerNames(row.tools, {});
    }
  }

  /** As a thread of its own, since it is no turn. A terminal's totals come too late to tell which task they belong to. */
  private addUnlisted(modelUsage: Fields): void {
    const { recording } = this;
    const unlisted = this.totals.unlisted(modelUsage);
    if (recording.mode !== 'headless') return;
    for (const { model, usage, at } of unlisted) recording.request(model, usage, undefined, compactionThread).at = at;
  }

  private identify(row: Fields): void {
    const { recording } = this;
    const session = row.sessionId ?? row.session_id;
    if (session !== recording.conversation) recording.conversation = name(session) ?? recording.conversation;
    recording.agentVersion ??= name(row.version ?? row.claude_code_version);
    recording.startIn(text(row.cwd));
    if (this.isStream || text(row.entrypoint)?.startsWith('sdk')) recording.mode = 'headless';
    if (row.isSidechain !== true) recording.thread = undefined;
    else if (recording.tasks.length === 0 && recording.conversation !== undefined) {
      recording.thread = { parent: recording.conversation, name: name(row.agentId) ?? 'subagent' };
    }
  }

  private threadOf(row: Fields): string | undefined {
    return row.isSidechain === true ? (name(row.agentId) ?? 'subagent') : name(row.parent_tool_use_id);
  }

  private message(row: Fields): void {
    // A fork begins with a copy of the conversation that it came from.
    this.totals.areShared ||= Boolean(row.forkedFrom);
    if (row.forkedFrom) return;
    this.identify(row);
    const message = fields(row.message);
    const subagent = this.threadOf(row);
    const at = time(row.timestamp);
    if (row.type === 'assistant') this.reply(row, message, subagent, at);
    else this.userRow(row, message, subagent, at);
    if (at !== undefined) this.heardAt.set(subagent, Math.max(at, this.heardAt.get(subagent) ?? at));
  }

  private userRow(row: Fields, message: Fields, subagent: string | undefined, at: number | undefined): void {
    const results = list(message.content).filter(({ type }) => type === 'tool_result');
    for (const result of results) this.answer(result, subagent, at);
    if (results.length > 0 || this.isStream || row.isMeta || row.isCompactSummary) return;
    if (subagent !== undefined && !this.recording.thread) return;
    const prompt = contentOf(message.content);
    // A slash command can run as a subagent.
    this.totals.areShared ||= prompt.includes('<command-name>');
    if (prompt.startsWith('[Request interrupted')) this.recording.endsAs('interrupted');
    else if (!notPrompts.test(prompt) && this.isNew(row.uuid)) this.recording.begin(at);
  }

  /** A resumed or compacted conversation can write rows a second time. */
  private isNew(id: unknown): boolean {
    return id === undefined || this.answered.size < this.answered.add(id).size;
  }

  private reply(row: Fields, message: Fields, subagent: string | undefined, at: number | undefined): void {
    const { recording } = this;
    if (message.model === '<synthetic>') {
      if (row.isApiErrorMessage && subagent === undefined) recording.endsAs('error');
      return;
    }
    const id = `${text(message.id) ?? text(row.uuid) ?? this.requests.size} ${text(row.requestId) ?? ''}`;
    const usage = anthropicUsage(fields(message.usage));
    let request = this.requests.get(id);
    if (!request) {
      const before = this.latest.get(subagent);
      if (before && !this.isStream) recording.unsettled.delete(before);
      request = recording.request(message.model, usage, at, subagent);
      // The cache counts from when a request is sent. A reply's first row may come many minutes of thinking later.
      if (at !== undefined) request.at = Math.min(at, this.heardAt.get(subagent) ?? at);
      recording.unsettled.add(request);
      if (at !== undefined && message.id) recording.task.origin ??= `${id} ${at}`;
      this.requests.set(id, request);
      this.totals.requests.push(request);
      this.latest.set(subagent, request);
    } else if (usage.output >= request.usage.output) request.usage = usage;
    if (message.stop_reason && !this.isStream) recording.unsettled.delete(request);

    const uses = list(message.content).filter(({ type }) => type === 'tool_use');
    this.totals.areShared ||= uses.some((use) => delegating.test(text(use.name) ?? ''));
    for (const use of uses) this.pending.set(use.id, { use, cwd: text(row.cwd) });
    if (subagent === undefined) {
      recording.endsAs(uses.length > 0 || message.stop_reason === 'tool_use' ? 'interrupted' : 'completed');
    }
  }

  private answer(result: Fields, subagent: string | undefined, at: number | undefined): void {
    const asked = this.pending.get(result.tool_use_id);
    this.pending.delete(result.tool_use_id);
    if (!asked || !this.isNew(result.tool_use_id)) return;
    const { use, cwd } = asked;
    const call = claudeCall(text(use.name) ?? '', use.input, contentOf(result.content), result.is_error === true);
    this.recording.call(Object.assign(call, { cwd, at, subagent }));
  }

  /** A stream's rows tell only the start of each reply's output. The result has the totals, which are shared out. */
  private result(row: Fields): void {
    const requests = this.recording.task.events.filter((event) => event.type === 'request');
    const sum = (some: RequestEvent[], kind: 'cacheRead' | 'output'): number =>
      some.reduce((total, { usage }) => total + usage[kind], 0);
    const raise = (some: RequestEvent[], total: unknown, all = some): void => {
      const missing = count(count(total) - sum(all, 'output'));
      some.forEach(({ usage }, at) => (usage.output = count(usage.output + shareOf(missing, some.length, at))));
    };
    const main = requests.filter(({ subagent }) => subagent === undefined);
    raise(main, fields(row.usage).output_tokens);
    for (const [model, totals] of Object.entries(fields(row.modelUsage))) {
      const all = requests.filter((request) => request.model === model);
      const subagents = all.filter(({ subagent }) => subagent !== undefined);
      // These totals also cover earlier runs of the conversation, unless the rest of them agrees with this run.
      if (sum(all, 'cacheRead') === fields(totals).cacheReadInputTokens)
        raise(subagents, fields(totals).outputTokens, all);
    }
    const completed = (row.terminal_reason ?? 'completed') === 'completed' && row.subtype === 'success';
    this.recording.close(row.is_error ? 'error' : completed ? 'completed' : 'interrupted');
  }

  private offerDefinitions(definitions: Fields[]): void {
    this.recording.offer(
      definitions.flatMap((definition) => {
        const tool = name(definition.name);
        if (tool === undefined || tool === 'DeferredToolPlaceholder') return [];
        return { name: tool, tokens: tokensOfDefinition(definition), deferred: definition.defer_loading === true };
      }),
    );
  }

  private offerNames(names: unknown, traits: { deferred?: boolean }): void {
    const tools = Array.isArray(names) ? names.flatMap((each) => name(each) ?? []) : [];
    this.recording.offer(tools.map((tool) => ({ name: claudeToolName(tool), ...traits })));
  }
}

export const claudeCode: Format = {
  agent: 'claude-code',
  recognises: (row) =>
    typeof (row.sessionId ?? row.session_id) === 'string' &&
    (row.subtype === 'init' || ((row.type === 'user' || row.type === 'assistant') && 'message' in row)),
  passesOver: (start) => /^\{"type":"(?:api-request(?:-blob)?|queue-operation|file-history-snapshot)"/.test(start),
  open: (recording) => new ClaudeCodeReader(recording),
};
