// A Claude Code mod. It runs inside the agent, in a sandbox without Node. The host makes its decisions.
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { listingAttachments, name as listings, shortened } from '@economizer/levers/listings/claude-code';
import { throughViews } from '@economizer/levers/source-views/claude-code';
import { showsViews } from '@economizer/levers/source-views/messages';
import type { On, Result } from './engine';
import type { Answer, Message } from './messages';
import { callsOf, summarise } from './mod/calls';
import { ask, begin, deferred, enter, levers, open, parts } from './mod/host';
import { Steps } from './steps';

/** The hook that follows a step does not say which of its calls failed. */
const failed = new Set<string>();
const steps = new Steps();
/** The main thread's running turn. */
let turnId: string | undefined;

function withAnswer(result: Result, { note, stop }: Answer): object {
  return {
    ...result,
    ...(note && { additionalContext: [...(result.additionalContext ?? []), note] }),
    ...(stop && { preventContinuation: true, stopReason: stop }),
  };
}

/** The events that only a mod with full reach hears. */
function registerFull(on: On): void {
  let prompt = '';
  on('classic.SessionStart', async ($, event, next) => {
    // The plugin's command hooks stand aside once this is set.
    await $.env.set('ECONOMIZER_MOD', '1');
    await enter($, event.session_id);
    return withAnswer(await next(event), await ask($, 'SessionStart', event, true));
  });
  on('classic.UserPromptSubmit', async ($, event, next) => {
    await enter($, event.session_id);
    prompt = event.prompt ?? '';
    return withAnswer(await next(event), await ask($, 'UserPromptSubmit', event, true));
  });
  on('prompt.attachment', { type: listingAttachments }, async ($, event, next) => {
    const attachment = await next(event);
    if (!levers.includes(listings)) return attachment;
    return shortened(attachment, { type: event.type, prompt }, (name, message) => ask($, name, message));
  });
  on('classic.PostToolUseFailure', async (_, event, next) => {
    failed.add(event.tool_use_id ?? '');
    return next(event);
  });
  on('classic.PostToolBatch', async ($, event: Message, next) => {
    const calls = event.tool_calls?.map((call) => ({ ...call, is_error: failed.delete(call.tool_use_id) }));
    const asking = ask($, 'PostToolBatch', { ...event, tool_calls: calls });
    return withAnswer(await next(event), await asking);
  });
  on('session.compact', async ($, event, next) => {
    // Our own is reported where it is asked for.
    if (event.instructions === summaryInstructions) return next(event);
    const { instructions: ours } = event.trigger === 'manual' ? {} : await ask($, 'PreCompact', {});
    const instructions = [event.instructions, ours].filter(Boolean).join('\n\n') || undefined;
    return summarise($, () => next({ ...event, instructions }), !!event.agentId || event.trigger === 'precompute');
  });
  on('classic.SessionEnd', async ($, event, next) => {
    await ask($, 'SessionEnd', event);
    return next(event);
  });
}

/** Under the guard, command hooks tell of prompts, compactions and the end. The mod adds the plan and the tool calls. */
function registerGuarded(on: On): void {
  on('session.append', { door: ['response', 'tool-result'] }, async ($, event, next) => {
    const stored = await next(event);
    const { agentId } = event;
    const finished = steps.add(agentId, event.message?.content ?? []);
    if (!finished) return stored;
    const { note, stop } = await ask($, 'PostToolBatch', { ...finished, cwd: await $.session.cwd() });
    if (note) await $.session.append({ agentId, message: { type: 'user', content: [{ type: 'text', text: note }] } });
    if (stop) {
      $.ui.toast(stop);
      // A subagent's stop comes again with its result, when the turn is already ending.
      await $.turn.abort({ turnId }).catch(() => undefined);
    }
    return stored;
  });
}

/** The events that the levers' parts go by. The guard keeps none of them from the mod. */
function registerLevers(on: On): void {
  // `/clear` and `/resume` change the conversation with no new `session.start`, and a host forgets a silent one.
  on('prompt.submit', async ($, event, next) => {
    await open($);
    // A prompt that is typed during a turn starts none.
    if (event.turnId !== undefined) return next(event);
    await parts?.prompt(event.command !== undefined);
    const result = await next(event);
    if (result.drop !== undefined) await parts?.tell((part) => part.onTurnEnd?.());
    return result;
  });
  on('turn.step', async function* (_, event, next) {
    steps.begin(event.agentId);
    if (event.agentId === undefined) turnId = event.turnId;
    return yield* parts ? parts.step(event, (step) => next(step), next.signal) : next(event);
  });
  on('agent.spawn', (_, event, next) => (parts ? parts.spawn(event, (spawn) => next(spawn)) : next(event)));
  on('tool.call', { tool: ['Bash'] }, async (_, event, next) => {
    const result = await next(event);
    const isCommit = event.agentId === undefined && /\bgit( -[cC] \S+)* commit\b/.test(String(event.command));
    if (isCommit && !result.isError && !result.deny) await parts?.tell((part) => part.onCommit?.());
    return result;
  });
  on('command.run', { command: ['model', 'effort', 'fast'] }, async ($, event, next) => {
    await open($);
    await parts?.tell((part) => part.onCommand?.(String(event.command), Boolean(event.args?.trim())));
    return next(event);
  });
}

export function register(on: On): void {
  registerLevers(on);
  // Claude Code reports each hook that its guard skips, so those wait until the host has said how far the mod reaches.
  on('session.start', async ($, event, next) => {
    begin(await callsOf($));
    await $.env.set('ECONOMIZER_MOD', undefined);
    if ((await open($, await $.session.turns())).reach === 'full') registerFull(on);
    else registerGuarded(on);
    return next(event);
  });
  on('tool.call', { tool: ['Read', 'Edit', 'Write'] }, ($, event, next) =>
    showsViews(levers) ? throughViews(event, next, (name, message) => ask($, name, message)) : next(event),
  );
  on('tool.describe', async (_, event, next) => {
    const described = await next(event);
    return deferred.includes(event.tool ?? '') ? { ...described, isDeferred: true } : described;
  });
  on('turn.complete', async ($, event, next) => {
    if (event.agentId !== undefined) return next(event);
    await parts?.endTurn();
    await ask($, 'TurnComplete', {});
    return next(event);
  });
}
