// A pi extension. It runs inside the agent, and only passes messages to the host.
import { statusEvent } from '../../status/messages';
import { StatusLine } from '../../status/status-line';
import { type Ask, connectToHost, type PluginAnswer } from '../../host/plugin-client';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { compactionDue } from '../../host/plugin-compaction';
import { useOpenAiFlex } from '../../host/plugin-flex';
import { ViewClient } from '@economizer/levers/source-views/client';
import { showsViews } from '@economizer/levers/source-views/messages';
import { type Content, mapped, type ToolCall, viewed } from '@economizer/levers/source-views/pi';
import { Effort } from './effort';

/** Written above this module when the extension is made. */
declare const hookArguments: string[];

interface Message {
  role: string;
  toolCallId?: string;
  model?: string;
  stopReason?: string;
  timestamp: number;
}

interface Events {
  before_agent_start: { prompt: string };
  turn_start: object;
  tool_call: ToolCall;
  tool_result: ToolCall & { toolCallId: string; content: Content[]; isError: boolean };
  message_end: { message: Message };
  session_compact: object;
  before_provider_request: { payload: unknown };
  thinking_level_select: object;
  agent_end: { messages: Message[] };
  session_shutdown: object;
}

interface Context {
  cwd: string;
  hasUI: boolean;
  model?: { provider: string };
  ui: { notify(text: string, level: 'info' | 'warning'): void; setStatus(key: string, text?: string): void };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { type: string; message?: Message }[];
  };
  abort(): void;
  getContextUsage(): { tokens: number | null } | undefined;
  compact(options: { customInstructions: string; onComplete(): void; onError(): void }): void;
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  getAllTools(): { name: string; description: string; parameters: unknown }[];
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  sendMessage(message: object, options: { deliverAs: 'steer' }): void;
}

const messageOf = (content: string): object => ({ customType: 'economizer', content, display: false });

/** Anthropic's lifetimes for its models, and OpenAI's for all others. */
function cacheLifetimeMs(model = ''): number {
  const [usual, long] = model.includes('claude') ? [5, 60] : [30, 24 * 60];
  return 60_000 * (process.env.PI_CACHE_RETENTION === 'long' ? long : usual);
}

function cacheExpiryIn({ sessionManager }: Context): number | undefined {
  const last = sessionManager.getEntries().findLast(({ message }) => message?.role === 'assistant')?.message;
  return last && last.timestamp + cacheLifetimeMs(last.model);
}

/** pi's footer has a line for extensions, in which each has its own part. */
function statusLineOf(ask: Ask<PluginAnswer>, context: Context): StatusLine {
  const id = context.sessionManager.getSessionId();
  return new StatusLine({
    read: () => ask(statusEvent, { id, cacheExpiresAt: cacheExpiryIn(context) }),
    show: (text) => context.ui.setStatus('economizer', text && `economizer: ${text}`),
    after(ms, work) {
      const timer = setTimeout(() => void work().catch(() => undefined), ms).unref();
      return { cancel: () => clearTimeout(timer) };
    },
  });
}

export default function economizer(pi: Pi): void {
  const ask = connectToHost('pi', hookArguments, import.meta.url);
  if (!ask) return;
  // pi makes the extension anew for each session. Its context must not be used once that has ended.
  let id: string | undefined;
  let hasFile = true;
  let masked: string[] = [];
  let isSameTurn = false;
  let answered: Promise<unknown> = Promise.resolve();
  let views: ViewClient | undefined;
  let status: StatusLine | undefined;
  const effort = new Effort(ask);
  const executed = new Set<string | undefined>();

  function react({ note, stop, tell, startLine }: PluginAnswer, context: Context): string | undefined {
    if (startLine) context.ui.notify(`Economizer: ${startLine}`, 'info');
    if (tell) context.ui.notify(tell, 'warning');
    if (stop) context.abort();
    return note;
  }

  const called = async (call: object, context: Context): Promise<string | undefined> => {
    const asking = ask('call', { id, call, isSameTurn });
    isSameTurn = true;
    return react(await asking, context);
  };

  /** Like pi's own, a compaction of ours comes only between prompts. */
  const compactedIfDue = async (session: string, levers: string[] | undefined, context: Context): Promise<boolean> => {
    const expiresAt = cacheExpiryIn(context);
    const notice = await compactionDue(ask, levers, {
      id: session,
      contextTokens: context.getContextUsage()?.tokens ?? 0,
      isColdReturn: expiresAt !== undefined && Date.now() > expiresAt,
    });
    if (!notice) return false;
    const isDone = await new Promise<boolean>((resolve) =>
      context.compact({
        customInstructions: summaryInstructions,
        onComplete: () => resolve(true),
        onError: () => resolve(false),
      }),
    );
    if (isDone) context.ui.notify(notice, 'info');
    else await ask('compacting.notCompacted', { id: session });
    return isDone;
  };

  pi.on('before_agent_start', async ({ prompt }, context) => {
    await answered;
    const { sessionManager: session, cwd, hasUI } = context;
    const [file, active] = [session.getSessionFile(), [...pi.getActiveTools(), ...masked]];
    const tools = pi
      .getAllTools()
      .flatMap(({ name, description, parameters }) => (active.includes(name) ? { name, description, parameters } : []));
    const isNew = session.getEntries().every(({ type }) => type !== 'message');
    [id, hasFile] = [session.getSessionId(), file !== undefined];
    const answer = await ask(
      'prompt',
      { id, cwd, hasUI, file, isNew, prompt, args: process.argv.slice(2), tools },
      true,
    );
    if (answer.showsStatus) status ??= statusLineOf(ask, context);
    if (showsViews(answer.levers)) views ??= new ViewClient(ask, id);
    if (answer.masks && String(answer.masks) !== String(masked)) {
      masked = answer.masks;
      pi.setActiveTools(active.filter((name) => !masked.includes(name)));
    }
    await effort.prompted(id, answer);
    // With an interface, as under `--mode rpc`, a person may be waiting.
    await useOpenAiFlex(ask, id, answer.levers, hasUI ? undefined : context.model?.provider);
    const notes = [react(answer, context)];
    if (await compactedIfDue(id, answer.levers, context)) notes.push(react(await ask('notes', { id }), context));
    const note = [...new Set(notes)].filter(Boolean).join('\n\n');
    return note && { message: messageOf(note) };
  });
  pi.on('thinking_level_select', () => effort.chosen());
  pi.on('before_provider_request', ({ payload }) => effort.beforeRequest(payload));
  pi.on('turn_start', () => void (isSameTurn = false));
  pi.on('tool_call', async (call, { cwd }) => {
    const reason = views && (await mapped(views, call, cwd));
    return reason ? { block: true, reason } : undefined;
  });
  pi.on('tool_result', async ({ toolCallId, toolName, input, content, isError }, context) => {
    executed.add(toolCallId);
    const note = await called({ toolName, input, content, isError }, context);
    const shown = views && !isError ? await viewed(views, { toolName, input }, content, context.cwd) : content;
    if (note) return { content: [...shown, { type: 'text', text: `\n\n${note}` }] };
    return shown === content ? undefined : { content: shown };
  });
  pi.on('message_end', async ({ message }, context) => {
    if (message.role === 'assistant') status?.stepped();
    if (!hasFile) await ask('record', { id, record: { type: 'message', message } });
    // A call of an unknown tool, or with bad arguments, has no `tool_result` to carry a note.
    const note =
      message.role === 'toolResult' && !executed.delete(message.toolCallId) && (await called(message, context));
    if (note) pi.sendMessage(messageOf(note), { deliverAs: 'steer' });
  });
  pi.on('session_compact', () => ask('compacted', { id }));
  // A headless pi exits without printing this event if a handler keeps it waiting.
  pi.on('agent_end', ({ messages }) => {
    answered = ask('answered', { id, hasFailed: messages.at(-1)?.stopReason === 'error' });
    status?.refresh();
  });
  pi.on('session_shutdown', () => {
    status?.stop();
    return answered.then(() => ask('closed', { id }));
  });
}
