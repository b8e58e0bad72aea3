import { parseJson } from '@economizer/format/json';
import { contentOf, type Fields, fields, isFields, list, name, text, time } from '../fields';
import { type CodexCall, codexCall, codexToolName, itemCall, scriptCalls } from './codex-call';
import { CopiedHistory } from './codex-fork';
import { CodexUsage } from './codex-usage';
import type { Format, Reader } from './format';
import { onlyPolls } from './polling';
import type { Recording } from './recording';
import { tokensOfDefinition } from './usage';

/** The tools whose calls Codex records as items. */
const toolsWithItems = /^(?:exec_command$|apply_patch$|mcp__)/;

class CodexReader implements Reader {
  private id?: string;
  private readonly pending = new Map<unknown, { tool: string; input: unknown; item?: CodexCall }>();
  /** The arguments of commands that are still running, by Codex's number for them. */
  private readonly running = new Map<string, unknown>();
  /** Tools that the current code-mode script has been seen to call. */
  private readonly scripted = new Set<string>();
  /** Older versions write a request's usage after the calls that it made; those wait here. */
  private held: CodexCall[] = [];
  /** Calls known only from a finished script's text. Codex may yet write their items, which then take their place. */
  private unreported: CodexCall[] = [];
  private readonly usage: CodexUsage;
  private hasTaskEvents = false;
  private hasPromptEvents = false;
  private copy?: CopiedHistory;

  constructor(private readonly recording: Recording) {
    this.usage = new CodexUsage(recording);
  }

  read(line: Fields): void {
    // The first versions wrote the session and its items without a wrapper.
    const isWrapped = isFields(line.payload);
    const payload = isWrapped ? fields(line.payload) : line;
    const at = time(line.timestamp);
    if (this.id === undefined && (line.type === 'session_meta' || 'instructions' in line)) this.session(payload, at);
    if (line.type === 'turn_context') this.usage.settings(payload);
    else if (payload.type === 'thread_settings_applied') this.usage.threadSettings(fields(payload.thread_settings));
    if (this.copy?.holds(line.type, payload, at)) this.usage.inherit(fields(payload.info));
    else if (line.type === 'event_msg') this.event(payload, at);
    else if (line.type === 'response_item' || !isWrapped) this.item(payload, at);
    else if (line.type === 'compacted') this.usage.compacted(at);
    else if (line.type === 'token_usage_record' && this.usage.record(payload, this.id, this.sentAt(at))) this.release();
  }

  flush(): void {
    this.giveUpOnItems();
    this.release();
  }

  private giveUpOnItems(): void {
    for (const call of this.unreported.splice(0)) this.call(call, call.at);
  }

  private release(): void {
    for (const call of this.held) this.recording.call(call, call.polled);
    this.held = [];
  }

  private sentAt(at: number | undefined): number | undefined {
    return this.held[0]?.at ?? at;
  }

  private session(meta: Fields, at: number | undefined): void {
    const { recording } = this;
    const id = name(meta.id) ?? 'unknown';
    const spawn = fields(fields(fields(meta.source).subagent).thread_spawn);
    const parent = name(meta.parent_thread_id ?? spawn.parent_thread_id);
    if (parent !== undefined) recording.thread = { parent, name: id };
    if (parent !== undefined || meta.forked_from_id)
      this.copy = new CopiedHistory(id, meta.forked_from_id ? at : undefined);
    this.usage.facts.provider = meta.model_provider;
    recording.conversation = this.id = id;
    recording.agentVersion = name(meta.cli_version);
    recording.remote = text(fields(meta.git).repository_url);
    if (meta.source === 'exec' || meta.originator === 'codex_exec') recording.mode = 'headless';
    recording.startIn(text(meta.cwd));
  }

  private begin(at: number | undefined): void {
    this.flush();
    this.usage.workGoesOn();
    this.recording.begin(at);
  }

  private event(event: Fields, at: number | undefined): void {
    switch (event.type) {
      case 'task_started':
        this.hasTaskEvents = true;
        this.begin(at);
        break;
      case 'user_message':
        this.hasPromptEvents = true;
        if (!this.hasTaskEvents) this.begin(at);
        break;
      case 'task_complete':
      case 'turn_aborted':
        this.flush();
        this.recording.close(event.type === 'turn_aborted' ? 'interrupted' : event.error ? 'error' : 'completed', at);
        break;
      case 'turn.completed':
        if (this.usage.request(fields(event.usage), this.sentAt(at))) this.release();
        break;
      case 'token_count':
        if (fields(event.rate_limits).plan_type) this.recording.billing = 'subscription';
        if (this.usage.tokenCount(fields(event.info), this.sentAt(at))) this.release();
        break;
      case 'sub_agent_activity':
        if (this.pending.get(event.event_id)?.tool.endsWith('spawn_agent'))
          this.recording.started(event.agent_thread_id);
        break;
      case 'item_completed':
        this.completed(fields(event.item), at);
    }
  }

  private call(call: CodexCall, at: number | undefined): void {
    call.at = at;
    this.held.push(call);
    this.usage.workGoesOn();
    // The first versions record no usage, so nothing would release their calls.
    if (this.usage.hasRecords || this.held.length > 1_000) this.release();
  }

  private completed(item: Fields, at: number | undefined): void {
    const call = itemCall(item);
    const direct = this.pending.get(item.id);
    const late = this.unreported.findIndex(({ tool }) => tool === call?.tool);
    if (direct) direct.item = call;
    else if (call && late >= 0) {
      this.unreported.splice(late, 1);
      this.call(call, at);
    } else if (call && [...this.pending.values()].some(({ tool }) => tool === 'exec' || tool === 'wait')) {
      this.scripted.add(call.tool);
      this.call(call, at);
    }
  }

  private item(item: Fields, at: number | undefined): void {
    if (!text(item.type)?.endsWith('_output')) this.giveUpOnItems();
    switch (item.type) {
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call': {
        const tool = item.action ? 'local_shell' : codexToolName(item.namespace, item.name);
        const input = item.action ?? item.input ?? parseJson(text(item.arguments) ?? '');
        this.pending.set(item.call_id, { tool, input });
        this.recording.endsAs('interrupted');
        break;
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
        this.output(item, at);
        break;
      case 'web_search_call':
      case 'tool_search_call':
        this.call({ tool: item.type.replace(/_call$/, ''), input: item.action ?? item.arguments, output: '' }, at);
        break;
      case 'additional_tools':
        this.offer(list(item.tools));
        break;
      case 'message':
        if (item.role === 'assistant') this.recording.endsAs('completed');
        else if (item.role === 'user') this.userMessage(list(item.content), at);
    }
  }

  private userMessage(blocks: Fields[], at: number | undefined): void {
    const texts = blocks.map((block) => text(block.text) ?? '');
    const context = texts.find((each) => each.startsWith('<environment_context>'));
    if (context !== undefined) {
      const tag = (tagName: string): string | undefined => new RegExp(`<${tagName}>([^<]*)<`).exec(context)?.[1];
      this.recording.startIn(tag('cwd'));
      this.recording.machine.shell ??= tag('shell');
      this.recording.machine.timezone ??= tag('timezone');
    } else if (!this.hasTaskEvents && !this.hasPromptEvents && !texts[0]?.startsWith('<')) this.begin(at);
    else if (this.recording.tasks.length > 1) this.recording.prompted(texts[0]);
  }

  private output(item: Fields, at: number | undefined): void {
    const asked = this.pending.get(item.call_id);
    if (!asked) return;
    this.pending.delete(item.call_id);
    const shown = contentOf(fields(item.output).content ?? item.output);
    if (asked.tool === 'exec' && typeof asked.input === 'string') {
      for (const call of scriptCalls(asked.input, shown, this.scripted)) {
        const mayBeLate = this.usage.hasRecords && !call.status && toolsWithItems.test(call.tool);
        if (mayBeLate) this.unreported.push({ ...call, at });
        else this.call(call, at);
      }
      this.scripted.clear();
      return;
    }
    const call = codexCall(asked.tool, asked.input, shown);
    call.polled = onlyPolls(call);
    if (asked.tool.endsWith('spawn_agent')) this.recording.started(fields(parseJson(shown)).agent_id);
    if (call.exitCode === undefined) call.status ??= asked.item?.status;
    // A command that outlasts its call counts as run when a later call sees it end.
    const session = JSON.stringify(fields(asked.input).session_id ?? null);
    if (call.running !== undefined) {
      if (asked.tool !== 'write_stdin') this.running.set(call.running, asked.input);
      call.kind = 'other';
    } else if (this.running.has(session)) {
      Object.assign(call, { kind: 'shell', input: this.running.get(session) });
      this.running.delete(session);
    }
    this.call(call, at);
  }

  private offer(tools: Fields[], namespace?: unknown): void {
    for (const tool of tools) {
      const own = name(codexToolName(namespace, tool.name));
      if (tool.type === 'namespace' && namespace === undefined) this.offer(list(tool.tools), tool.name ?? '');
      else if (own === 'exec') this.offerScripted(tool);
      else if (own !== undefined) this.recording.offer([{ name: own, tokens: tokensOfDefinition(tool) }]);
    }
  }

  /** In code mode, the description of `exec` has a section for each tool that a script can call. Each counts once. */
  private offerScripted(exec: Fields): void {
    const [description, ...sections] = `\n${text(exec.description) ?? ''}`.split(/^### `(?=\w{1,200}`)/m);
    this.recording.offer([
      { name: 'exec', tokens: tokensOfDefinition({ ...exec, description }) },
      ...sections.map((section) => ({
        name: section.slice(0, section.indexOf('`')),
        tokens: tokensOfDefinition({ section }),
      })),
    ]);
  }
}

const idle =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:world_state"|\w+","payload":\{"type":"(?:reasoning"|agent_|patch_apply_|exec_command_|message",(?:"id":"[^"]*",)?"role":"developer"))/;

export const codex: Format = {
  agent: 'codex',
  recognises: (line) =>
    (line.type === 'session_meta' && isFields(line.payload)) ||
    (typeof line.id === 'string' && 'timestamp' in line && 'instructions' in line),
  passesOver: (start) => idle.test(start),
  open: (recording) => new CodexReader(recording),
};
