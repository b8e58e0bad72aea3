import { sideThreads } from '@economizer/contracts/side-threads';
import { contentOf, fields, type Fields, list, name, text, texts, time } from '../fields';
import { claudeCall, claudeToolName } from './claude-call';
import { claudeListing, startedEntry } from './claude-listing';
import { Replies } from './claude-replies';
import { startsSubagent, shareOutput, Totals } from './claude-totals';
import type { Format, Reader } from './format';
import { Recording } from './recording';
import { tokensOfDefinition } from './usage';

/** Rows in the user's role that Claude Code writes itself, in the course of a task. */
const notPrompts = /^\s*<(?:task-notification|system-reminder|local-command-|bash-)/;

function pullRequestRemote({ prUrl, prRepository }: Fields): string | undefined {
  const fromUrl = /^(https:\/\/.+?)\/(?:pull|pullrequest|pull-requests|-\/merge_requests)\/\d/.exec(text(prUrl) ?? '');
  return fromUrl?.[1] ?? /^[\w.-]+\/[\w.-]+$/.exec(text(prRepository) ?? '')?.[0].replace(/^/, 'https://github.com/');
}

/** Older versions write a compaction's request as a subagent's. */
const threadOfAgent = (agentId: unknown): string =>
  text(agentId)?.startsWith('acompact') ? sideThreads.compaction : (name(agentId) ?? 'subagent');

/** Reads transcripts and `--output-format stream-json`, which hold the same messages in different wrappers. */
class ClaudeCodeReader implements Reader {
  private readonly pending = new Map<unknown, { use: Fields; cwd?: string }>();
  private readonly answered = new Set<unknown>();
  /** For the subagents that progress rows quote. */
  private readonly quoting = new Map<string, ClaudeCodeReader>();
  private readonly replies: Replies;
  private readonly totals: Totals;

  constructor(private readonly recording: Recording) {
    this.replies = new Replies(recording);
    this.totals = new Totals(recording);
  }

  read(row: Fields): void {
    const { recording } = this;
    const { type, subtype } = row;
    if (type === 'user' || type === 'assistant') this.message(row);
    else if (type === 'progress') this.progress(row, fields(row.data));
    else if (type === 'result') this.result(row);
    else if (type === 'api-request-shape') this.offerDefinitions(list(fields(row.shape).tools));
    else if (type === 'api-request-route') this.route(row);
    else if (type === 'attachment') this.attached(row);
    else if (type === 'cost-state') this.totals.read(row);
    else if (type === 'pr-link') recording.pullRequestRemote ??= pullRequestRemote(row);
    else if (type === 'worktree-state') recording.mainFolder ??= text(fields(row.worktreeSession).originalCwd);
    // Remote Control, and limits on a plan's use, exist only for subscribers.
    else if (type === 'bridge-session' || subtype === 'bridge_status' || type === 'rate_limit_event') {
      recording.billing ??= 'subscription';
    } else if (subtype === 'compact_boundary' && !row.forkedFrom) this.compacted(row);
    else if (subtype === 'init') {
      this.replies.isStream = true;
      this.identify(row);
      recording.begin();
      this.offerNames(row.tools, {});
    }
  }

  flush(): void {
    this.replies.finish();
    for (const reader of this.quoting.values()) reader.flush();
  }

  private attached(row: Fields): void {
    const { type, addedNames } = fields(row.attachment);
    if (type === 'deferred_tools_delta') this.offerNames(addedNames, { deferred: true });
    const listing = row.isSidechain === true ? undefined : claudeListing(row);
    if (listing) this.recording.list(listing);
  }

  private route({ provider, credential }: Fields): void {
    if (typeof credential === 'string') this.recording.billing = credential === 'login' ? 'subscription' : 'metered';
    this.replies.provider = /^(?:bedrock|vertex|foundry)$/.exec(text(provider) ?? '')?.[0];
  }

  private compacted(row: Fields): void {
    if (!this.isNew(row.uuid)) return;
    const facts = fields(row.compactMetadata ?? row.compact_metadata);
    const [before, after] = [facts.preTokens ?? facts.pre_tokens, facts.postTokens ?? facts.post_tokens];
    const at = time(row.timestamp);
    this.recording.compaction({ at, subagent: this.threadOf(row), trigger: facts.trigger, before, after });
    this.totals.compactedAt = at;
  }

  /** Older versions quote a subagent's calls in the main transcript, and may keep no other trace of them. */
  private progress({ sessionId, cwd, version, forkedFrom, timestamp, parentToolUseID }: Fields, data: Fields): void {
    const agentId = name(data.agentId ?? parentToolUseID);
    if (data.type !== 'agent_progress' || agentId === undefined || forkedFrom) return;
    let reader = this.quoting.get(agentId);
    if (!reader) {
      reader = new ClaudeCodeReader(new Recording(this.recording.agent));
      this.quoting.set(agentId, reader);
      this.recording.quoted.set(agentId, reader.recording);
    }
    reader.read({ cwd, version, timestamp, ...fields(data.message), sessionId, agentId, isSidechain: true });
  }

  private identify(row: Fields): void {
    const { recording } = this;
    const session = row.sessionId ?? row.session_id;
    if (session !== recording.conversation) recording.conversation = name(session) ?? recording.conversation;
    recording.agentVersion ??= name(row.version ?? row.claude_code_version);
    recording.startIn(text(row.cwd));
    if (this.replies.isStream || text(row.entrypoint)?.startsWith('sdk')) recording.mode = 'headless';
    if (row.isSidechain !== true) recording.thread = undefined;
    else if (recording.tasks.length === 0 && recording.conversation !== undefined) {
      recording.thread = { parent: recording.conversation, name: threadOfAgent(row.agentId) };
    }
  }

  private threadOf(row: Fields): string | undefined {
    return row.isSidechain === true ? threadOfAgent(row.agentId) : name(row.parent_tool_use_id);
  }

  private message(row: Fields): void {
    // A fork begins with a copy of the conversation that it came from.
    this.totals.includeOthers ||= Boolean(row.forkedFrom);
    if (row.forkedFrom) return;
    this.identify(row);
    const message = fields(row.message);
    const subagent = this.threadOf(row);
    const at = time(row.timestamp);
    if (row.type === 'assistant') this.reply(row, message, subagent, at);
    else this.userRow(row, message, subagent, at);
  }

  private userRow(row: Fields, message: Fields, subagent: string | undefined, at: number | undefined): void {
    const results = list(message.content).filter(({ type }) => type === 'tool_result');
    for (const result of results) this.answer(result, subagent, at);
    this.replies.noteRow(results.length > 0 ? 'result' : undefined, subagent, at);
    if (!this.replies.isStream) this.recording.started(fields(row.toolUseResult).agentId);
    if (results.length > 0 || this.replies.isStream || row.isMeta || row.isCompactSummary) return;
    if (subagent !== undefined && !this.recording.thread) return;
    const prompt = contentOf(message.content);
    // A slash command can run as a subagent.
    this.totals.includeOthers ||= prompt.includes('<command-name>');
    if (prompt.startsWith('[Request interrupted')) this.recording.endsAs('interrupted');
    else if (!notPrompts.test(prompt) && this.isNew(row.uuid)) {
      this.replies.noteRow('prompt', subagent, at);
      this.replies.finish();
      this.recording.begin(at);
      this.recording.prompted(prompt);
    }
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
    this.replies.read(row, message, subagent, at);
    const uses = list(message.content).filter(({ type }) => type === 'tool_use');
    this.totals.includeOthers ||= uses.some((use) => startsSubagent.test(text(use.name) ?? ''));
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
    this.recording.call(Object.assign(call, { cwd, at, subagent, entry: startedEntry(call.tool, fields(use.input)) }));
  }

  private result(row: Fields): void {
    this.replies.finish();
    shareOutput(this.recording.task, row);
    // A stream's usage is too rough to work a compaction's request out from.
    this.totals.includeOthers = true;
    this.totals.read(row);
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
    const tools = texts(names).flatMap((each) => name(each) ?? []);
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
