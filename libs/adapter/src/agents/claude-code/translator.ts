import { join } from 'node:path';
import type { TraceEvent } from '@economizer/contracts/trace';
import { knownTool } from '@economizer/tools/agents/known';
import { contentOf, type Fields, fields, list, name, text } from '@economizer/traces/fields';
import { claudeCall } from '@economizer/traces/readers/claude-call';
import { claudeCode } from '@economizer/traces/readers/claude-code';
import { asInReplies, compactionThread } from '@economizer/traces/readers/claude-totals';
import { anthropicUsage, withLifetimes } from '@economizer/traces/readers/usage';
import type { Conversation, SideRequest } from '../../conversation/conversation';
import { namesIn } from '../../files';
import type { Host, Launched } from '../../host/host';
import type { Env } from '../../options';
import type { Hook, Translator } from '../agent';
import type { Answer } from './messages';
import { meteredLifetime, openLevers } from './settings';
import { transcriptOf } from './transcripts';

/** The plugin masks by deferring. That needs the tool search, and would leave in the listings of skills and agents. */
const cannotDefer = (tool: string): boolean =>
  tool === 'ToolSearch' || knownTool('claude-code', tool).listing !== undefined;

function subagentFiles(main: string): string[] {
  const folder = join(main.replace(/\.jsonl$/, ''), 'subagents');
  return namesIn(folder, { recursive: true })
    .filter((file) => /(^|\/)agent-[^/]*\.jsonl$/.test(file))
    .map((file) => join(folder, file));
}

/** The reader works a summary's request out from a headless run's totals, where it can. */
const isSummary = (event: TraceEvent): boolean => event.type === 'request' && event.subagent === compactionThread;

function summaryRequest({ model, usage: counts, ttl }: Fields): SideRequest {
  const usage = anthropicUsage(fields(counts));
  return {
    model: name(asInReplies(text(model) ?? '')) ?? 'unknown',
    usage: withLifetimes(usage, { ephemeral_1h_input_tokens: ttl === '1h' ? usage.cacheWrite : 0 }),
    at: Date.now(),
  };
}

/** The trace comes from the transcript. The plugin's messages feed the guard, and carry notes and stops back. */
export class ClaudeTranslator implements Translator {
  /** Each conversation's transcript, once the plugin has named it. */
  private readonly transcripts = new WeakMap<Conversation, string | undefined>();
  /** Of a headless `run`, until its totals have told of them. */
  private readonly summaries: SideRequest[] = [];

  constructor(private readonly host: Host) {}

  /** The plugin may never speak: `--bare` and some settings keep it from loading. */
  async started({ invocation, env, cwd }: Launched): Promise<void> {
    const { conversation: id, mode, resumes } = invocation;
    const conversation = id === undefined ? undefined : await this.host.open({ id, cwd, env, mode, isNew: !resumes });
    if (conversation) this.follow(conversation, env, cwd);
  }

  exited(): Promise<void> {
    this.host.first?.catchUp(true);
    for (const summary of this.summaries) this.host.first?.spentOn(compactionThread, summary);
    return Promise.resolve();
  }

  async hook(hook: Hook): Promise<Answer | undefined> {
    const { event, payload } = hook;
    const id = name(payload.session_id) ?? '';
    if (event === 'SessionStart' || event === 'UserPromptSubmit') return this.opened(id, hook);
    const conversation = await this.host.find(id);
    if (!conversation) return undefined;
    if (event.startsWith('View'))
      return (await import('../../source-views/answer')).answerForViews(conversation, event, payload);
    if (event === 'PostToolBatch') return this.stepped(conversation, payload);
    if (event === 'Compacted') this.summarised(conversation, summaryRequest(fields(payload.summary)));
    if (event === 'TurnComplete') conversation.endTask();
    if (event === 'SessionEnd') await this.host.close(id);
    return {};
  }

  private async opened(id: string, { event, payload, env, hasOwnEnv }: Hook): Promise<Answer | undefined> {
    const { host } = this;
    if (!host.launched && !hasOwnEnv && !host.has(id)) return undefined;
    const cwd = text(payload.cwd) ?? '/';
    const conversation = await host.open({
      id,
      cwd,
      env,
      mode: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') ? 'headless' : 'interactive',
      isNew: payload.source === 'startup' || payload.source === 'clear',
      // Effort can be set only at launch, where it leaves the person free to change it.
      levers: host.has(id)
        ? []
        : ['concise', 'source-views', ...openLevers({ env, cwd }).filter((lever) => lever === 'cache')],
      keeps: cannotDefer,
    });
    const { socket } = host;
    if (!conversation) return { socket };

    const isFirstWord = !this.transcripts.has(conversation);
    this.transcripts.set(conversation, text(payload.transcript_path));
    this.follow(conversation, env, cwd);
    if (event === 'UserPromptSubmit') conversation.beginTask();
    if (payload.source === 'compact') conversation.compacted();
    // Skills follow the prompt, where they leave the prefix that conversations share as it is.
    const reaction = event === 'UserPromptSubmit' || payload.source === 'compact' ? conversation.take() : {};
    const { showsViews } = conversation.pin;
    return {
      socket,
      showsViews,
      ...reaction,
      ...(!host.wasLaunchedWith(conversation) && this.inPlugin(conversation, isFirstWord)),
    };
  }

  /** What launch flags do under `run`. */
  private inPlugin(conversation: Conversation, isFirstWord: boolean): Answer {
    const { maskedTools, cacheLifetime: set } = conversation.plan;
    if (isFirstWord)
      conversation.pin.applied({ maskedTools, cacheLifetime: set && { set, otherwise: meteredLifetime } });
    return { plan: { deferred: maskedTools, cacheLifetime: set } };
  }

  /** Totals come first, since they also hold a summary that had to be asked for twice. */
  private summarised(conversation: Conversation, summary: SideRequest): void {
    if (conversation.mode === 'interactive') conversation.spentOn(compactionThread, summary);
    else if (conversation === this.host.first) this.summaries.push(summary);
  }

  private stepped(conversation: Conversation, payload: Fields): Answer {
    const subagent = name(payload.agent_id);
    conversation.watch(
      list(payload.tool_calls).map((call) => ({
        ...claudeCall(
          text(call.tool_name) ?? '',
          call.tool_input,
          contentOf(call.tool_response),
          call.is_error === true || undefined,
        ),
        cwd: text(payload.cwd),
        subagent,
      })),
    );
    return conversation.take({ isSubagent: subagent !== undefined });
  }

  private follow(conversation: Conversation, env: Env, cwd: string): void {
    conversation.follow({
      format: claudeCode,
      file: () => this.transcripts.get(conversation) ?? transcriptOf(env, cwd, conversation.id),
      subagentFiles,
      isWatched: () => !this.transcripts.has(conversation),
      isToldByHook: (event) => isSummary(event) && conversation.mode === 'interactive',
      onEvent: (event) => isSummary(event) && conversation === this.host.first && this.summaries.splice(0),
    });
  }
}
