import { existsSync, realpathSync } from 'node:fs';
import { name, text } from '@economizer/traces/fields';
import { codex } from '@economizer/traces/readers/codex';
import type { Conversation } from '../../conversation/conversation';
import { type Reaction, textForPerson } from '../../conversation/reaction';
import { attempt, changedAt } from '../../files';
import type { Host, Launched } from '../../host/host';
import type { Env } from '../../options';
import { isBeingWritten, watchOpenFiles } from '../../run/open-files';
import type { Hook, Translator } from '../agent';
import { askCodex } from './app-server';
import { serverSocket } from './background-server';
import { flagsOf } from './command-line';
import { contextOf } from './context';
import { Pauses } from './pauses';
import { refusalFinder } from './refusals';
import { Settings } from './settings';
import { recentTranscripts, subagentFinder, type Thread, threadIn, transcriptName } from './transcripts';

export interface Answer {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: { hookEventName: string; additionalContext: string };
  /** For the relay alone: Codex is about to exit. */
  isLast?: boolean;
}

function answerOf(event: string, { note, stop, ...told }: Reaction): Answer {
  return {
    systemMessage: textForPerson(told),
    hookSpecificOutput: note === undefined ? undefined : { hookEventName: event, additionalContext: note },
    isLast: stop === undefined ? undefined : true,
  };
}

/** Hooks carry no exit codes and miss failed patches, so trace and guard both read the transcript. Hooks carry the notes. */
export class CodexTranslator implements Translator {
  private wasHooked = false;
  private stopLooking?: () => void;
  private readonly pauses = new WeakMap<Conversation, Pauses>();
  private readonly seen = new Set<string>();
  /** For the conversation that `run` launched. */
  refusalSince?: Translator['refusalSince'];

  constructor(private readonly host: Host) {}

  /** Codex skips hooks that are not approved, without a word. */
  started(run: Launched): void {
    this.stopLooking = watchOpenFiles(run.pid, (file) => {
      const thread = transcriptName.test(file) && !this.seen.has(file) && threadIn(file);
      if (!thread) return;
      this.seen.add(file);
      if (run.invocation.mode === 'headless') this.stopLooking?.();
      void this.open(thread, run.env);
    });
  }

  async exited(run: Launched, say: (message: string) => void): Promise<void> {
    this.stopLooking?.();
    if (this.wasHooked) return;
    const [only, ...others] = this.host.size > 0 ? [] : this.unseen(run);
    if (only && others.length === 0) await this.open(only, run.env);
    if (others.length > 0) say('Several Codex runs began in this folder at once, so this one is not traced.');
    if (!run.scratch || (this.host.size === 0 && !only)) return;
    say(
      "Codex ran none of Economizer's hooks. Redirects need them: run `economizer install codex`, then approve them in `codex`.",
    );
  }

  /** A thread keeps its tier whatever the flags of a resume say. Only the app server can change it. */
  reset({ program, env, cwd }: Launched, threadId: string, lever: string): Promise<unknown> | undefined {
    const line = { program, cwd, env: { ...env, ECONOMIZER_DISABLE: '1' } };
    const params = { threadId, serviceTier: 'default', excludeTurns: true };
    return lever === 'flex' ? askCodex(line, 'thread/resume', params) : undefined;
  }

  async hook(hook: Hook): Promise<Answer | undefined> {
    const { event, payload, env } = hook;
    const id = name(payload.session_id) ?? '';
    if (event === 'SessionEnd') return this.host.close(id).then(() => undefined);
    const conversation =
      event === 'UserPromptSubmit'
        ? await this.prompted(id, text(payload.transcript_path), env)
        : await this.host.find(id);
    const reason = event === 'UserPromptSubmit' && this.host.capped.block(id, hook);
    if (reason) return { decision: 'block', reason };
    const pauses = conversation && this.pauses.get(conversation);
    if (event === 'Stop') {
      conversation?.endTask();
      if (pauses) conversation.catchUp();
      void pauses?.taskEnded();
      return { isLast: (conversation?.mode ?? this.host.launched?.invocation.mode) === 'headless' };
    }
    // A subagent's calls come under its own thread's id, and so find no conversation.
    if (!conversation || payload.agent_id) return undefined;
    if (event === 'SessionStart') conversation.compacted();
    else conversation.catchUp();
    const reaction = conversation.take();
    return answerOf(event, { ...reaction, tell: reaction.tell ?? pauses?.takeNotice() });
  }

  /** It opens here, and not at the session's start, which spares each run the start of one more process. */
  private async prompted(id: string, file: string | undefined, env: Env): Promise<Conversation | undefined> {
    this.wasHooked = true;
    this.stopLooking?.();
    if (this.host.has(id)) return this.host.find(id);
    const thread = file === undefined ? undefined : threadIn(file);
    return thread && this.open(thread, env);
  }

  /** The threads that a run which was never seen at work may have written. One that is still open is another run's. */
  private unseen({ env, startedAt, invocation: { cwd = '', resumes } }: Launched): Thread[] {
    const isResumed = ({ id }: Thread): boolean => typeof resumes === 'object' && resumes.id === id;
    const folders = [cwd, attempt(() => realpathSync(cwd))];
    return recentTranscripts(env)
      .flatMap((file) => (changedAt(file) >= startedAt && threadIn(file)) || [])
      .filter((thread) => thread.id === thread.conversation && folders.includes(thread.cwd))
      .filter((thread) => thread.createdAt >= startedAt || isResumed(thread))
      .filter((thread) => !isBeingWritten(thread.file));
  }

  private async open(
    { file, id, conversation: top, cwd = '/', client, isServed, isNew }: Thread,
    env: Env,
  ): Promise<Conversation | undefined> {
    if (id !== top) return undefined;
    const mode = this.host.launched?.invocation.mode ?? (client === 'none' ? 'headless' : 'interactive');
    const flags = flagsOf(this.host.launched?.args ?? []);
    const hasServer = !this.host.launched && client === 'terminal' && isServed && existsSync(serverSocket(env));
    const context = { ...contextOf({ env, cwd }, flags, new Settings({ env, cwd }, flags), client), hasServer };
    const conversation = await this.host.open({ id, cwd, env, mode, isNew, context, isOneShot: () => true });
    const pauses = hasServer ? new Pauses(id, env, () => this.host.find(id)) : undefined;
    if (conversation && pauses) this.pauses.set(conversation, pauses);
    const subagentFiles = subagentFinder(env, id);
    if (conversation === this.host.first) this.refusalSince ??= refusalFinder(() => [file, ...subagentFiles()]);
    conversation?.follow({
      format: codex,
      file: () => file,
      subagentFiles,
      isWatched: () => true,
      onEvent: (event) => pauses?.see(event),
    });
    // Masks need flags, so a conversation that began under `run` loses them when it is resumed without.
    if (conversation && !this.host.wasLaunchedWith(conversation)) conversation.pin.applied({});
    return conversation;
  }
}
