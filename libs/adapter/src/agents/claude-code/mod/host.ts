// Part of the mod: its line to the host, and what it keeps of the host's answers.
import type { Engine } from '../engine';
import type { Answer, Message, OpenMessage } from '../messages';
import { type AgentCalls, ModLevers } from './levers';

/** Written above this module when the plugin is made. */
declare const hookArguments: string[];
/** Written below it. */
declare function setVariable($: Engine, name: string, value: string | undefined): Promise<unknown>;

/** For a host that has hung. A healthy one answers a tool call at once, and a start within the policy's deadline. */
const timeoutMs = { start: 8_000, other: 1_000 };

/** The host inside `run`, if that started this agent; else the background host, once it has answered. */
let runSocket: Promise<string | undefined> | undefined;
let socket: string | undefined;
/** The variables that we have set, and those of them that the plan names. */
const variables = new Map<string, string>();
let planned: string[] = [];
let ownArguments: Promise<string[]> | undefined;
let conversation: string | undefined;
/** The tools to offer by name only, and the levers whose messages the host takes. */
export let deferred: string[] = [];
export let levers: string[] = [];
/** The levers' parts in this conversation, and what they act through. */
export let parts: ModLevers | undefined;
let calls: AgentCalls | undefined;
/** The administrator's settings. */
let policy: { env?: Record<string, unknown> } = {};

function post($: Engine, socketPath: string, event: string, payload: string, ms: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const timer = $.clock.after(ms, () => reject(new Error('The host did not answer.')));
    $.http
      .fetch(`http://economizer/claude-code/${event}`, { method: 'POST', body: `null\n${payload}`, socketPath })
      .then(({ text }) => resolve(text), reject)
      .finally(() => timer.cancel());
  });
}

export async function put($: Engine, name: string, value: string | undefined): Promise<void> {
  // A mod that the organisation has rolled out would override the administrator's own value.
  if (variables.get(name) === value || policy.env?.[name] !== undefined) return;
  await setVariable($, name, value);
  if (value === undefined) variables.delete(name);
  else variables.set(name, value);
}

async function apply($: Engine, plan: NonNullable<Answer['plan']>): Promise<void> {
  const before = planned;
  deferred = plan.deferred;
  planned = Object.keys(plan.env);
  for (const name of [...before, ...planned]) await put($, name, plan.env[name]);
}

/** With `opens`, it goes by way of the command hook if need be, which starts a host and says where that listens. */
export async function ask($: Engine, event: string, message: Message, opens = false): Promise<Answer> {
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
    if (answer.startLine) $.ui.log(answer.startLine);
    if (answer.tell) $.ui.toast(answer.tell);
    levers = answer.levers ?? levers;
    parts?.update(answer);
    if (answer.plan) await apply($, answer.plan);
    return answer;
  } catch {
    return {};
  }
}

export async function enter($: Engine, id: string | undefined): Promise<void> {
  if (conversation === id && parts) return;
  // Left in place, the last conversation's values would pass for the user's own settings.
  await apply($, { deferred: [], env: {} });
  await parts?.leave();
  parts = calls && new ModLevers(calls);
  conversation = id;
}

/** Claude Code tells a mod nothing of its flags, which hold the person's own choices. `ps` is for macOS. */
async function readArguments($: Engine): Promise<string[]> {
  if (await $.env.get('ECONOMIZER_HOST').then((host) => host?.startsWith('claude-code '))) return [];
  const script = 'cat /proc/$PPID/cmdline 2>/dev/null || ps -ww -o args= -p $PPID';
  const { stdout } = await $.process.run(['/bin/sh', '-c', script], { timeoutMs: timeoutMs.start });
  return stdout.split(stdout.includes('\0') ? '\0' : /\s+/).slice(1);
}

export async function open($: Engine, turns?: number): Promise<Answer> {
  const [id, cwd, { transcriptPath }, managed, args] = await Promise.all([
    $.session.id(),
    $.session.cwd(),
    $.session.info(),
    $.settings.read({ source: 'policy' }),
    (ownArguments ??= readArguments($).catch(() => [])),
  ]);
  policy = managed;
  await enter($, id);
  const opening: OpenMessage = {
    cwd,
    transcript_path: transcriptPath,
    turns,
    policy,
    root: $.plugin.root,
    args,
    variables: [...variables.keys()],
  };
  return ask($, 'Open', opening, true);
}

/** The process has started. */
export function begin(agent: AgentCalls): void {
  calls = agent;
  parts = undefined;
}
