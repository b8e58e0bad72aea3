import { hashOf } from '@economizer/contracts/hash';
import type { TraceEvent } from '@economizer/contracts/trace';
import { type Fields, fields, name, text } from '@economizer/traces/fields';
import { copilot, copilotCall } from '@economizer/traces/readers/copilot';
import type { Conversation } from '../../conversation/conversation';
import { type Reaction, textForPerson } from '../../conversation/reaction';
import { readText } from '../../files';
import { agentProcess } from '../../host/agent-process';
import type { Host, Launched, Opening } from '../../host/host';
import { watchOpenFiles } from '../../run/open-files';
import type { Hook, Translator } from '../agent';
import { flagsOf } from './command-line';
import { holderOf, lockedBy, transcriptOf } from './folders';
import { Turns } from './turns';

interface Session {
  turns: Turns;
  wasHooked: boolean;
  closing?: NodeJS.Timeout;
}

/** A second set of our hooks repeats a call within the few that run at once. */
const rememberedCalls = 64;
/** A file's time can lag the clock by a tick, or by a coarse file system's step. */
const clockSlackMs = 2_000;
/** Copilot writes the end of its transcript after its last hook. */
const lastWriteMs = 1_000;

/** Copilot shows a progress line and then discards it whole, so a note for the model needs a line of its own. */
function answerOf({ note, ...told }: Reaction): object[] {
  const message = textForPerson(told);
  const lines = [message && { type: 'progress', message }, note && { additionalContext: note }];
  return lines.filter((line) => typeof line === 'object');
}

/** The trace comes from the transcript. Copilot writes that late, so hooks feed the guard, and carry notes back. */
export class CopilotTranslator implements Translator {
  private readonly sessions = new WeakMap<Conversation, Session>();
  private readonly recentCalls: string[] = [];
  private stopLooking?: () => void;

  constructor(private readonly host: Host) {}

  /** The hooks may never run: settings can turn them off. `--session-id` is no help, since other flags refuse it. */
  started({ invocation, env, pid, ...run }: Launched): void {
    const { cwd = run.cwd, mode, resumes } = invocation;
    // The terminal interface takes a lock for a conversation that may never begin.
    if (mode === 'headless') {
      this.stopLooking = watchOpenFiles(pid, (file) => {
        const id = lockedBy(file);
        if (id !== undefined) void this.open({ id, cwd, env, mode, isNew: !resumes });
      });
    }
  }

  /** npm's `copilot` dies of a signal and leaves the real one running. */
  pidOf({ env, startedAt }: Launched, conversation: string): number | undefined {
    return holderOf(env, conversation, startedAt - clockSlackMs);
  }

  async hook(hook: Hook): Promise<object | string | undefined> {
    const { event, payload } = hook;
    if (event === 'statusLine') return this.statusOf(name(payload.session_id) ?? '');
    const subagent = name(payload.agentId);
    const id = name(subagent === undefined ? payload.sessionId : payload.parentAgentId) ?? '';
    const opens = subagent === undefined && (event === 'sessionStart' || event === 'userPromptSubmitted');
    const conversation = await (opens ? this.open(this.openingOf(id, hook)) : this.host.find(id));
    const reason = opens && event !== 'sessionStart' && this.host.capped.block(id, hook);
    if (reason) return [...answerOf({ tell: reason }), { decision: 'block', reason }];
    const session = conversation && this.sessions.get(conversation);
    if (!session) return undefined;
    session.wasHooked = true;
    if (opens) clearTimeout(session.closing);

    if (event.startsWith('postToolUse')) return this.called(conversation, session, payload, subagent);
    if (subagent !== undefined) return undefined;
    if (event === 'agentStop') conversation.endTask();
    if (event === 'sessionEnd') {
      clearTimeout(session.closing);
      session.closing = setTimeout(() => void this.host.close(id), lastWriteMs).unref();
    }
    if (event !== 'userPromptSubmitted') return undefined;
    conversation.beginTask();
    session.turns = new Turns();
    return answerOf(conversation.take());
  }

  private async statusOf(id: string): Promise<string | undefined> {
    const conversation = await this.host.find(id);
    const { text: status } = conversation?.status.isShown ? await conversation.readStatus({}) : {};
    return status && `economizer: ${status}`;
  }

  private openingOf(id: string, { payload, env }: Hook): Opening {
    // Copilot names its own process in this variable only while it shows its terminal interface.
    const isInteractive = Number(env.COPILOT_LOADER_PID) === holderOf(env, id);
    const mode = this.host.launched?.invocation.mode ?? (isInteractive ? 'interactive' : 'headless');
    return {
      id,
      cwd: text(payload.cwd) ?? '/',
      env,
      mode,
      isOneShot: async () => flagsOf((await agentProcess(env)).args).has('--prompt'),
      // The first prompt's hook runs beside the session's, which alone has a source, and may overtake it.
      isNew:
        payload.source === undefined
          ? !this.host.has(id) && !readText(transcriptOf(env, id))?.includes('"assistant.message"')
          : payload.source === 'new' || payload.source === 'startup',
    };
  }

  private async open(opening: Opening): Promise<Conversation | undefined> {
    this.stopLooking?.();
    const conversation = await this.host.open(opening);
    if (!conversation || this.sessions.has(conversation)) return conversation;
    const session: Session = { turns: new Turns(), wasHooked: false };
    this.sessions.set(conversation, session);
    // Masks need flags, so a conversation that began under `run` loses them when it is resumed without.
    if (!this.host.wasLaunchedWith(conversation)) conversation.pin.applied({});
    conversation.follow({
      format: copilot,
      file: () => transcriptOf(opening.env, opening.id),
      isWatched: () => !session.wasHooked,
      showsCompaction: true,
      onEvent: (event: TraceEvent) => session.turns.read(event),
    });
    return conversation;
  }

  private called(conversation: Conversation, session: Session, payload: Fields, subagent?: string): object | undefined {
    const key = hashOf(JSON.stringify([payload.sessionId, payload.timestamp, payload.toolName, payload.toolArgs]));
    if (this.recentCalls.includes(key)) return undefined;
    this.recentCalls.splice(0, this.recentCalls.push(key) - rememberedCalls);

    const { resultType, textResultForLlm } = fields(payload.toolResult);
    const shown = text(payload.error ?? textResultForLlm) ?? '';
    const call = copilotCall(text(payload.toolName) ?? '', payload.toolArgs, shown, resultType === 'success');
    conversation.catchUp();
    conversation.watch([{ ...call, cwd: text(payload.cwd), subagent }], !session.turns.takeNew());
    return answerOf(conversation.take({ isSubagent: subagent !== undefined }));
  }
}
