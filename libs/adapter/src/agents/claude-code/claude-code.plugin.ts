// A Claude Code mod. It runs inside the agent, in a sandbox without Node, and only passes messages to the host.
import { listingAttachments, name as listings, shortened } from '@economizer/levers/listings/claude-code';
import { throughViews } from '@economizer/levers/source-views/claude-code';
import { showsViews } from '@economizer/levers/source-views/messages';
import type { Engine, On, Result } from './engine';
import type { Answer, Message, OpenMessage } from './messages';
import { Steps } from './steps';

/** Written above this module when the plugin is made. */
declare const hookArguments: string[];
/** Written below it. */
declare function setVariable($: Engine, name: string, value: string | undefined): Promise<unknown>;

/** For a host that has hung. A healthy one answers a tool call at once, and a start within the policy's deadline. */
const timeoutMs = { start: 8_000, other: 1_000 };

/** The host inside `run`, if that started this agent; else the background host, once it has answered. */
let runSocket: Promise<string | undefined> | undefined;
let socket: string | undefined;
/** The variables that we have set. */
let variables: Record<string, string> = {};
let conversation: string | undefined;
let deferred: string[] = [];
let levers: string[] = [];
/** The administrator's settings. */
let policy: { env?: Record<string, unknown> } = {};
/** The hook that follows a step does not say which of its calls failed. */
const failed = new Set<string>();

function post($: Engine, socketPath: string, event: string, payload: string, ms: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const timer = $.clock.after(ms, () => reject(new Error('The host did not answer.')));
    $.http
      .fetch(`http://economizer/claude-code/${event}`, { method: 'POST', body: `null\n${payload}`, socketPath })
      .then(({ text }) => resolve(text), reject)
      .finally(() => timer.cancel());
  });
}

async function apply($: Engine, plan: NonNullable<Answer['plan']>): Promise<void> {
  deferred = plan.deferred;
  const before = variables;
  variables = plan.env;
  for (const name of Object.keys({ ...before, ...variables })) {
    // A mod that the organisation has rolled out would override the administrator's own value.
    if (before[name] !== variables[name] && policy.env?.[name] === undefined)
      await setVariable($, name, variables[name]);
  }
}

/** With `opens`, it goes by way of the command hook if need be, which starts a host and says where that listens. */
async function ask($: Engine, event: string, message: Message, opens = false): Promise<Answer> {
  const payload = JSON.stringify({ session_id: conversation, ...message });
  const ms = opens || event.includes('.') ? timeoutMs.start : timeoutMs.other;
  try {
    const own = await (runSocket ??= $.env
      .get('ECONOMIZER_HOST')
      .then((host) => /^claude-code (.+)/s.exec(host ?? '')?.[1]));
    const known = own ?? socket;
    let text = known ? await post($, known, event, payload, ms).catch(() => '') : '';
    // A host that does not know the conversation answers nothing. Only the command hook can send it our environment.
    if (!text && !own && opens)
      text = (await $.process.run([...hookArguments, event], { stdin: payload, timeoutMs: ms })).stdout;
    const answer = JSON.parse(text || '{}') as Answer;
    socket = answer.socket ?? (text ? socket : undefined);
    if (answer.tell) $.ui.toast(answer.tell);
    levers = answer.levers ?? levers;
    if (answer.plan) await apply($, answer.plan);
    return answer;
  } catch {
    return {};
  }
}

function withAnswer(result: Result, { note, stop }: Answer): object {
  return {
    ...result,
    ...(note && { additionalContext: [...(result.additionalContext ?? []), note] }),
    ...(stop && { preventContinuation: true, stopReason: stop }),
  };
}

async function enter($: Engine, id: string | undefined): Promise<void> {
  // Left in place, the last conversation's values would pass for the user's own settings.
  if (conversation !== id) await apply($, { deferred: [], env: {} });
  conversation = id;
}

async function open($: Engine, turns?: number): Promise<Answer> {
  const [id, cwd, { transcriptPath }, managed] = await Promise.all([
    $.session.id(),
    $.session.cwd(),
    $.session.info(),
    $.settings.read({ source: 'policy' }),
  ]);
  policy = managed;
  await enter($, id);
  const opening: OpenMessage = { cwd, transcript_path: transcriptPath, turns, policy, root: $.plugin.root };
  return ask($, 'Open', opening, true);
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
    conversation = event.session_id;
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
    const [model, { promptCache }] = await Promise.all([$.session.model(), $.session.usage()]);
    const result = await next(event);
    if (result.usage) await ask($, 'Compacted', { summary: { model, usage: result.usage, ttl: promptCache?.ttl } });
    return result;
  });
  on('classic.SessionEnd', async ($, event, next) => {
    await ask($, 'SessionEnd', event);
    return next(event);
  });
}

/** Under the guard, command hooks tell of prompts, compactions and the end. The mod adds the plan and the tool calls. */
function registerGuarded(on: On): void {
  const steps = new Steps();
  let turnId: string | undefined;
  // `/clear` and `/resume` change the conversation with no new `session.start`.
  on('prompt.submit', async ($, event, next) => {
    await open($);
    return next(event);
  });
  on('turn.step', async function* (_, event, next) {
    steps.begin(event.agentId);
    if (event.agentId === undefined) turnId = event.turnId;
    return yield* next(event);
  });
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

export function register(on: On): void {
  // Claude Code reports each hook that its guard skips, so those wait until the host has said how far the mod reaches.
  on('session.start', async ($, event, next) => {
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
    if (event.agentId === undefined) await ask($, 'TurnComplete', {});
    return next(event);
  });
}
