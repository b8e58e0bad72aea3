import { join } from 'node:path';
import { sideThreads } from '@economizer/contracts/side-threads';
import { fields, type Fields, name, text, texts } from '@economizer/traces/fields';
import { claudeCode } from '@economizer/traces/readers/claude-code';
import type { Conversation, SideRequest } from '../../conversation/conversation';
import { namesIn } from '../../files';
import type { Host, Launched } from '../../host/host';
import type { Env } from '../../options';
import type { Hook, Translator } from '../agent';
import { cannotDefer, flagsOf } from './command-line';
import { commandEvent, commandOutput, stepsVariable } from './command-hooks';
import { HookState } from './hook-state';
import type { Answer } from './messages';
import { pluginAccessUnderRun, contextAt, lossUnderRun, reachOfMod, rollOutFix } from './reach';
import { settingsOf } from './settings';
import { isOnlyOwn, isSummary, summaryRequest, withoutOwn } from './summaries';
import { hasReply, transcriptOf } from './transcripts';

function subagentFiles(main: string): string[] {
  const folder = join(main.replace(/\.jsonl$/, ''), 'subagents');
  return namesIn(folder, { recursive: true })
    .filter((file) => /(^|\/)agent-[^/]*\.jsonl$/.test(file))
    .map((file) => join(folder, file));
}

/** Whether the model has seen no text of the conversation yet. Only `SessionStart` has a source. */
function isNew({ source, turns, transcript_path: transcript }: Fields): boolean {
  if (source !== undefined) return source === 'startup' || source === 'clear';
  return !turns && !hasReply(text(transcript) ?? '');
}

/** The trace comes from the transcript. The plugin's messages feed the guard, and carry notes and stops back. */
export class ClaudeTranslator implements Translator {
  private readonly hookState = new WeakMap<Conversation, HookState>();
  /** Of a headless `run`, until its totals have told of them. */
  private readonly summaries: SideRequest[] = [];

  constructor(private readonly host: Host) {}

  /** The plugin may never run: `--bare` and some settings keep it from loading. */
  async started({ invocation, env, cwd }: Launched): Promise<void> {
    const { conversation: id, mode, resumes } = invocation;
    const conversation = id === undefined ? undefined : await this.host.open({ id, cwd, env, mode, isNew: !resumes });
    if (conversation) this.follow(conversation, env, cwd);
  }

  exited({ scratch, ...line }: Launched, say: (message: string) => void): void {
    const { first } = this.host;
    if (!first) return;
    first.catchUp(true);
    for (const summary of this.summaries) first.spentOn(sideThreads.compaction, summary);
    const hookState = this.hookState.get(first);
    if (!hookState) first.levers.keepOnlyLaunched();
    // Only a mod in a terminal can tell the person at the time.
    const untold = first.mode === 'headless' || !hookState?.hasMod ? first.levers.compactionNotices : [];
    for (const notice of untold) say(notice);
    const wasSilent = scratch && first.taskId && !hookState;
    // What was known before launch has been said already.
    if (wasSilent && pluginAccessUnderRun(line, flagsOf(line.args)).reach !== 'none')
      say(`Claude Code ran none of the plugin's hooks. ${lossUnderRun} ${rollOutFix}`);
  }

  async hook(hook: Hook): Promise<object | string | undefined> {
    const event = commandEvent(hook.event);
    if (event === undefined) return this.answer(hook, true);
    return commandOutput(event, await this.answer({ ...hook, event }, false));
  }

  private async answer(hook: Hook, isFromMod: boolean): Promise<Answer | undefined> {
    const { event, payload } = hook;
    const id = name(payload.session_id) ?? '';
    if (['Open', 'SessionStart', 'UserPromptSubmit'].includes(event)) return this.opened(id, hook, isFromMod);
    const conversation = await this.host.find(id);
    if (!conversation) return undefined;
    if (event === 'PostToolBatch') return this.stepped(conversation, payload);
    if (event === 'PreCompact') return { instructions: conversation.levers.summaryInstructions };
    if (event === 'PostToolUseFailure') this.stateOf(conversation).failed.add(payload.tool_use_id);
    if (event === 'Compacted') this.summarised(conversation, payload);
    if (event === 'TurnComplete' || event === 'Stop') conversation.endTask();
    if (event === 'SessionEnd') await this.host.close(id);
    return {};
  }

  private async opened(id: string, hook: Hook, isFromMod: boolean): Promise<Answer | undefined> {
    const { event, payload, hasOwnEnv } = hook;
    const ours = texts(payload.variables);
    const env = Object.fromEntries(Object.entries(hook.env).filter(([variable]) => !ours.includes(variable)));
    const { host } = this;
    if (!host.launched && !hasOwnEnv && !host.has(id)) return undefined;
    const cwd = text(payload.cwd) ?? '/';
    const policy = fields(payload.policy);
    const reach = event === 'Open' ? reachOfMod(policy, text(payload.root) ?? '', env) : undefined;
    const conversation = await host.open({
      id,
      cwd,
      env,
      mode: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ? 'headless' : 'interactive',
      isNew: !host.has(id) && isNew(payload),
      context: host.has(id)
        ? {}
        : {
            ...contextAt(isFromMod ? (reach ?? 'full') : 'hooks'),
            settings: settingsOf({ env, cwd }, flagsOf(host.launched?.args ?? texts(payload.args)), policy),
          },
      keeps: cannotDefer,
      isOneShot: () => env.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli',
    });
    const { socket } = host;
    // Command hooks refuse a run, and they stand aside for a mod with full reach.
    if (host.capped.has(id))
      return { reach: 'guarded', capReached: event === 'UserPromptSubmit' ? host.capped.block(id, hook) : undefined };
    if (!conversation) return { socket, reach };

    const hookState = this.stateOf(conversation);
    hookState.transcript = text(payload.transcript_path);
    hookState.hasMod ||= isFromMod;
    // A mod that expects full reach has it only once a `classic` event has come.
    hookState.reportsSteps ||= isFromMod ? reach !== 'full' : env[stepsVariable] !== undefined;
    this.follow(conversation, env, cwd);
    const isLaunched = host.wasLaunchedWith(conversation);
    if (event === 'UserPromptSubmit') conversation.beginTask();
    if (payload.source === 'compact') conversation.compacted();
    // Skills follow the prompt, where they leave the prefix that conversations share as it is.
    const reaction = event === 'UserPromptSubmit' || payload.source === 'compact' ? conversation.take() : {};
    return {
      socket,
      reach,
      showsStatus: conversation.status.isShown,
      levers: conversation.levers.active,
      values: conversation.levers.values,
      inForce: [...(isLaunched ? conversation.levers.setAtLaunch : []), ...conversation.levers.lowered],
      ...reaction,
      ...this.inPlugin(conversation, isFromMod, isLaunched),
    };
  }

  /** What no launch flags have done. Command hooks can do none of it. */
  private inPlugin(conversation: Conversation, isFromMod: boolean, isLaunched: boolean): Answer {
    if (isLaunched && !this.host.launched?.invocation.hasStreamedTasks) return {};
    const { maskedTools } = conversation.plan;
    if (isFromMod || !this.stateOf(conversation).hasMod) conversation.pin.applied(isFromMod ? { maskedTools } : {});
    return { plan: { deferred: maskedTools, env: isLaunched ? {} : conversation.levers.env } };
  }

  private stateOf(conversation: Conversation): HookState {
    const hookState = this.hookState.get(conversation) ?? new HookState();
    this.hookState.set(conversation, hookState);
    return hookState;
  }

  /** Totals come first, since they also hold a summary that had to be asked for twice. */
  private summarised(conversation: Conversation, message: Fields): void {
    const summary = summaryRequest(fields(message.summary));
    if (conversation.mode === 'interactive' || message.isApart) conversation.spentOn(sideThreads.compaction, summary);
    else if (conversation === this.host.first) this.summaries.push(summary);
  }

  private stepped(conversation: Conversation, payload: Fields): Answer {
    const calls = this.stateOf(conversation).newCalls(payload);
    if (calls.length === 0) return {};
    conversation.watch(calls, payload.isSameTurn === true);
    const reaction = conversation.take({ isSubagent: name(payload.agent_id) !== undefined });
    return { ...reaction, values: conversation.levers.values };
  }

  private follow(conversation: Conversation, env: Env, cwd: string): void {
    conversation.follow({
      format: claudeCode,
      file: () => this.hookState.get(conversation)?.transcript ?? transcriptOf(env, cwd, conversation.id),
      subagentFiles,
      isWatched: () => !this.hookState.get(conversation)?.reportsSteps,
      isReportedByHook: (event) =>
        isSummary(event) && (conversation.mode === 'interactive' || isOnlyOwn(event, conversation.ownRequests)),
      amend: (event) => withoutOwn(event, conversation.ownRequests),
      onEvent: (event) => isSummary(event) && conversation === this.host.first && this.summaries.splice(0),
    });
  }
}
