// A Claude Code mod. It runs inside the agent, in a sandbox without Node, and only passes messages to the host.
import type { Answer, Message } from './messages';
import { throughViews, type ToolResult } from './view-calls';

/** Written above this module when the plugin is made. */
declare const hookArguments: string[];

interface Engine {
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<unknown>;
  };
  http: { fetch(url: string, init: { method: string; body: string; socketPath: string }): Promise<{ text: string }> };
  process: { run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }> };
  clock: { after(ms: number, then: () => void): { cancel(): void } };
  session: { model(): Promise<string>; usage(): Promise<{ promptCache?: { ttl?: string } }> };
  ui: { toast(text: string): void };
}

interface Event {
  session_id?: string;
  tool?: string;
  tool_use_id?: string;
  agentId?: string;
}

interface Result extends ToolResult {
  additionalContext?: string[];
  usage?: object;
}

type Handler = ($: Engine, event: Event, next: (event: Event) => Promise<Result>) => Promise<object>;
type On = (event: string, ...matcherAndHandler: [Handler] | [matcher: { tool: string[] }, Handler]) => void;

/** For a host that has hung. A healthy one answers a tool call at once, and a start within the policy's deadline. */
const patienceMs = { start: 8_000, other: 1_000 };

/** The host inside `run`, if that started this agent; else the background host, once it has answered. */
let runSocket: Promise<string | undefined> | undefined;
let socket: string | undefined;
let lifetime: string | undefined;
let conversation: string | undefined;
let deferred: string[] = [];
let showsViews = false;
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
  if (plan.cacheLifetime === lifetime) return;
  lifetime = plan.cacheLifetime;
  await $.env.set('CLAUDE_CODE_PROMPT_CACHE_TTL', lifetime);
}

/** With `opens`, it goes by way of the command hook if need be, which starts a host and says where that listens. */
async function ask($: Engine, event: string, message: Message, opens = false): Promise<Answer> {
  const payload = JSON.stringify({ session_id: conversation, ...message });
  const ms = opens || event.startsWith('View') ? patienceMs.start : patienceMs.other;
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
    showsViews ||= answer.showsViews === true;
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

export function register(on: On): void {
  on('classic.SessionStart', async ($, event, next) => {
    // Left in place, the last conversation's lifetime would pass for the user's own setting.
    if (conversation !== event.session_id) await apply($, { deferred: [] });
    conversation = event.session_id;
    return withAnswer(await next(event), await ask($, 'SessionStart', event, true));
  });
  on('classic.UserPromptSubmit', async ($, event, next) => {
    conversation = event.session_id;
    return withAnswer(await next(event), await ask($, 'UserPromptSubmit', event, true));
  });
  on('tool.call', { tool: ['Read', 'Edit', 'Write'] }, ($, event, next) =>
    showsViews ? throughViews(event, next, (name, message) => ask($, name, message)) : next(event),
  );
  on('tool.describe', async (_, event, next) => {
    const described = await next(event);
    return deferred.includes(event.tool ?? '') ? { ...described, isDeferred: true } : described;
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
  on('turn.complete', async ($, event, next) => {
    if (event.agentId === undefined) await ask($, 'TurnComplete', {});
    return next(event);
  });
  on('classic.SessionEnd', async ($, event, next) => {
    await ask($, 'SessionEnd', event);
    return next(event);
  });
}
