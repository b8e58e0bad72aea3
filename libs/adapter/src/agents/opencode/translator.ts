import { neededBy } from '@economizer/tools/needs';
import { contentOf, type Fields, fields, list, name, text, valueAt } from '@economizer/traces/fields';
import { openCode, openCodeCall } from '@economizer/traces/readers/opencode';
import { inclusiveUsage } from '@economizer/traces/readers/usage';
import { catalogOf } from '../../conversation/catalog';
import type { SideRequest } from '../../conversation/conversation';
import type { Host } from '../../host/host';
import { namedIn } from '../../policy/pin';
import type { Hook, Translator } from '../agent';
import type { Answer } from './api';
import { readCommandLine } from './command-line';

/** A custom agent has its own list of tools. */
const builtInAgents = /^(build|plan)$/;

/** OpenCode gives these models `apply_patch` in place of `edit`. */
function editsByPatch({ model }: Fields): boolean {
  return /gpt-(?!4|oss)/.test(text(fields(model).modelID) ?? '');
}

/** From the AI SDK's counts. */
function titleRequest({ model, usage }: Fields): SideRequest {
  const { inputTokens, inputTokenDetails, outputTokens } = fields(usage);
  const { cacheReadTokens, cacheWriteTokens } = fields(inputTokenDetails);
  return {
    model: name(model) ?? 'unknown',
    usage: inclusiveUsage(inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens),
    at: Date.now(),
  };
}

/** OpenCode keeps no transcript file, so the plugin passes on each finished message for the reader of its exports. */
export class OpenCodeTranslator implements Translator {
  /** The conversation of each subagent's session. */
  private readonly parents = new Map<string, string>();
  private hasFailed = false;

  constructor(private readonly host: Host) {}

  /** Its exit code does not tell: it is 1 also where the user's own rules have ended the task. */
  wasRefused(): boolean {
    return this.hasFailed;
  }

  async hook(hook: Hook): Promise<Answer | undefined> {
    const { event, payload } = hook;
    const session = name(payload.id) ?? '';
    if (event === 'prompt') return { socket: this.host.socket, ...(await this.prompted(session, hook)) };
    const subagent = this.parents.has(session) ? session : undefined;
    const conversation = await this.host.find(this.parents.get(session) ?? session);
    if (event === 'closed') this.parents.delete(session);
    if (!conversation) return undefined;
    if (event === 'calls') {
      conversation.watch(
        list(payload.calls)
          .flatMap((part) => openCodeCall(part) ?? [])
          .map((call) => ({ ...call, subagent })),
      );
      const reaction = conversation.take({ isSubagent: subagent !== undefined });
      return { ...reaction, abort: reaction.stop && conversation.id };
    }
    if (event === 'record') conversation.hear(payload.record, subagent);
    if (event === 'compacted')
      conversation.hear(
        { info: { role: 'user', time: { created: Date.now() } }, parts: [{ type: 'compaction' }] },
        subagent,
      );
    if (subagent !== undefined) return {};
    if (event === 'record') this.hasFailed = valueAt(payload.record, ['info', 'error', 'name']) === 'APIError';
    if (event === 'compacted') conversation.compacted();
    if (event === 'offered') conversation.offered(catalogOf(list(payload.tools)));
    if (event === 'titled') conversation.spentOn('title', titleRequest(payload));
    if (event === 'answered') conversation.endTask();
    if (event === 'closed') await this.host.close(session);
    return {};
  }

  private async forSubagent(session: string): Promise<Answer> {
    const conversation = await this.host.find(this.parents.get(session) ?? '');
    if (!conversation) return {};
    const { active, effortLevers } = conversation.levers;
    return { conversation: conversation.id, levers: active, effortLevers };
  }

  private async prompted(id: string, hook: Hook): Promise<Answer> {
    const { payload, env } = hook;
    const { host } = this;
    if (this.parents.has(id)) return this.forSubagent(id);
    if (!host.has(id) && !payload.session) return { wantsHistory: true };
    const { info, messages } = fields(payload.session);
    const parent = name(fields(info).parentID);
    if (parent !== undefined) {
      const root = this.parents.get(parent) ?? parent;
      this.parents.set(id, root);
      (await host.find(root))?.hear({ info, messages: [] }, id);
      return this.forSubagent(id);
    }

    const cwd = text(payload.cwd) ?? '/';
    const args = Array.isArray(payload.args) ? payload.args.map(String) : [];
    const prompt = text(payload.prompt);
    const named = namedIn(prompt, contentOf(args));
    const needed = neededBy('opencode', prompt ?? '');
    const keeps = (tool: string): boolean =>
      named(tool) || needed(tool) || !builtInAgents.test(text(payload.agent) ?? '');
    const { mode, context } = readCommandLine({ args, env, cwd }) ?? readCommandLine({ args: [], env, cwd }) ?? {};
    // The terminal interface sends the effort that the person has picked with each prompt.
    const { variant = 'default' } = fields(fields(fields(payload.message).info).model);
    const picked = variant === 'default' ? [] : [['--variant', variant] as const];
    const isNew = list(messages).length === 0;
    const conversation = await host.open({
      id,
      cwd,
      env,
      mode: mode ?? 'interactive',
      isNew,
      task: prompt,
      context: { ...context, settings: new Map([...(context?.settings ?? []), ...picked]) },
      keeps,
      isOneShot: () => true,
    });
    if (!conversation) return { capReached: host.capped.block(id, hook) };
    for (const lever of picked.length > 0 ? conversation.levers.effortLevers : [])
      await conversation.levers.answer(lever, 'overridden', {});
    conversation.follow({ format: openCode });
    if (payload.session) conversation.hear(payload.session);
    conversation.beginTask();
    conversation.hear(payload.message);
    return {
      masks: conversation.pin.mask(keeps),
      levers: conversation.levers.active,
      effortLevers: conversation.levers.effortLevers,
      editsByPatch: editsByPatch(fields(fields(payload.message).info)),
      ...conversation.take(),
    };
  }
}
