import { sideThreads } from '@economizer/contracts/side-threads';
import { contentOf, type Fields, fields, isFields, name, text } from '@economizer/traces/fields';
import { gemini, geminiCall } from '@economizer/traces/readers/gemini';
import type { Conversation } from '../../conversation/conversation';
import { type Reaction, textForPerson } from '../../conversation/reaction';
import { agentProcess } from '../../host/agent-process';
import type { Host, Launched } from '../../host/host';
import type { Env } from '../../options';
import type { Exit } from '../../run/child';
import type { Hook, Translator } from '../agent';
import { flagsOf, modeOf } from './command-line';
import { telemetryOf } from './telemetry';
import { conversationsSince, isUnanswered, subagentFiles, transcriptOf } from './transcripts';

/** What the hooks have reported about a conversation. */
interface HookState {
  transcript?: string;
  /** How many are running. Their calls come under the conversation's own id. */
  subagents: number;
}

/** Added context is dropped where the tool itself reports an error. The note then joins the error. */
function answerOf(event: string, { note, stop, ...told }: Reaction, error?: string): object | undefined {
  const tell = textForPerson(told);
  if (!stop && !note && !tell) return undefined;
  if (stop) return { continue: false, stopReason: stop };
  const withNote =
    error === undefined
      ? { hookSpecificOutput: { hookEventName: event, additionalContext: note } }
      : { decision: 'deny', reason: `${error}\n\n${note ?? ''}` };
  return { systemMessage: tell, ...(note && withNote) };
}

/** The trace comes from the transcript. Hooks feed the guard, and carry notes and stops back. */
export class GeminiTranslator implements Translator {
  private readonly hookState = new WeakMap<Conversation, HookState>();

  constructor(private readonly host: Host) {}

  /** The hooks may never run: a sandbox and some settings prevent it. */
  async started(run: Launched): Promise<void> {
    await this.openUnhooked(run, run.invocation.conversation);
  }

  async exited(run: Launched, say: (message: string) => void): Promise<void> {
    const [only, ...others] = this.host.first ? [] : conversationsSince(run.env, run.cwd, run.startedAt);
    if (others.length > 0) say('No hook ran, and other Gemini CLI runs share this folder, so this one is not traced.');
    else await this.openUnhooked(run, only);
    const { first } = this.host;
    if (!first) return;
    const { requests, tools } = telemetryOf(first.id);
    if (tools?.length) first.offered(tools);
    for (const request of requests.splice(0))
      first.spentOn(request.role === 'utility_compressor' ? sideThreads.compaction : request.role, request);
  }

  /** It exits with a failed request's HTTP status, or with 1. The codes in between are for errors of its own. */
  wasRefused({ code }: Exit): boolean {
    return code === 1 || code >= 400 % 256;
  }

  async hook(hook: Hook): Promise<object | undefined> {
    const { event, payload } = hook;
    const id = name(payload.session_id) ?? '';
    const opens = event === 'SessionStart' || event === 'BeforeAgent';
    const conversation = await (opens ? this.open(id, hook) : this.host.find(id));
    const stop = event === 'BeforeAgent' && this.host.capped.block(id, hook);
    if (stop) return answerOf(event, { stop });
    if (!conversation || event === 'SessionStart') return undefined;
    const hookState = this.hookState.get(conversation) ?? { subagents: 0 };
    this.hookState.set(conversation, hookState);

    if (event === 'AfterTool') return this.called(conversation, hookState, payload);
    if (event === 'BeforeAgent') {
      Object.assign(hookState, { transcript: text(payload.transcript_path), subagents: 0 });
      this.follow(conversation, hook.env, text(payload.cwd) ?? '/');
      conversation.beginTask();
      return answerOf(event, conversation.take());
    }
    if (event === 'BeforeTool') hookState.subagents++;
    if (event === 'AfterAgent') conversation.endTask();
    if (event === 'SessionEnd') await this.host.close(id);
    return undefined;
  }

  private async open(id: string, { payload, env }: Hook): Promise<Conversation | undefined> {
    const { host } = this;
    if (host.has(id)) return host.find(id);
    // No hook says whether a person is there, so the agent's process is looked at.
    const { args, hasTerminal } = host.launched ? { args: [], hasTerminal: false } : await agentProcess(env);
    const mode = host.launched?.invocation.mode ?? modeOf(flagsOf(args), env, hasTerminal);
    const cwd = text(payload.cwd) ?? '/';
    // The hook of a prompt that came with `-i` can overtake that of the start.
    const isNew =
      payload.source === undefined
        ? isUnanswered(transcriptOf(env, cwd, id) ?? text(payload.transcript_path))
        : payload.source === 'startup' || payload.source === 'clear';
    // No hook can remove a definition.
    return host.open({ id, cwd, env, mode, isNew, isOneShot: () => flagsOf(args).has('--prompt') });
  }

  private async openUnhooked({ invocation: { mode, resumes }, env, cwd }: Launched, id?: string): Promise<void> {
    const conversation = id === undefined ? undefined : await this.host.open({ id, cwd, env, mode, isNew: !resumes });
    if (conversation) this.follow(conversation, env, cwd);
  }

  private called(conversation: Conversation, hookState: HookState, payload: Fields): object | undefined {
    const { tool_name: tool, tool_input: input } = payload;
    const response = fields(payload.tool_response);
    const error = isFields(response.error) ? (text(response.error.message) ?? '') : undefined;
    if (tool === 'invoke_agent') hookState.subagents = Math.max(0, hookState.subagents - 1);
    const isSubagent = hookState.subagents > 0;
    const call = geminiCall(text(tool) ?? '', input, error ?? contentOf(response.llmContent), error !== undefined);

    conversation.catchUp();
    const calls =
      call.status === 'refused'
        ? []
        : [{ ...call, cwd: text(payload.cwd), subagent: isSubagent ? 'subagent' : undefined }];
    // The transcript has shown the guard the main thread's turn.
    conversation.watch(calls, !isSubagent);
    return answerOf('AfterTool', conversation.take({ isSubagent }), error);
  }

  private follow(conversation: Conversation, env: Env, cwd: string): void {
    conversation.follow({
      format: gemini,
      file: () => this.hookState.get(conversation)?.transcript ?? transcriptOf(env, cwd, conversation.id),
      subagentFiles: (main) => subagentFiles(main, conversation.id),
      isWatched: () => !this.hookState.has(conversation),
      isUnhooked: (event) => event.type === 'request' || (event.type === 'call' && event.status === 'refused'),
      showsCompaction: true,
    });
  }
}
