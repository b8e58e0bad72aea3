// An OpenCode plugin. It runs inside the agent, and only passes messages to the host.
import { retryMark } from '@economizer/contracts/retry';
import type { Fields } from '@economizer/traces/fields';
import { type Ask, connectToHost } from '../../host/plugin-client';
import { useOpenAiFlex } from '../../host/plugin-flex';
import { ViewClient } from '@economizer/levers/source-views/client';
import { showsViews } from '@economizer/levers/source-views/messages';
import type { Answer, Call, Client, Message, Model, OpenCodeEvent, Part } from './api';
import { Compactor } from './compactor';
import { listenToModelCalls } from './model-calls';
import { ModelChoice } from './model-choice';
import { restoreNpm } from './npm-wait';
import { type Arguments, map, viewed } from '@economizer/levers/source-views/opencode';

/** Written above this module when the plugin is made. */
declare const hookArguments: string[];

/** What tells a prompt from other messages, and a request from none. Texts and results stay behind. */
const outline = ({ info, parts }: Message): object => ({
  info: { ...info, summary: undefined, system: undefined },
  parts: parts.map(({ type, synthetic, tokens, text }) => ({
    type,
    synthetic,
    tokens,
    text: text?.trimStart().startsWith(retryMark) ? retryMark : undefined,
  })),
});

/** An error in a hook would end the agent's task. */
const quietly = (work: Promise<unknown>): Promise<unknown> => work.catch(() => undefined);

export function economizer({ client, directory }: { client: Client; directory: string }): object {
  restoreNpm(process.env);
  const line = connectToHost<Answer>('opencode', hookArguments, import.meta.url);
  return line ? hooksOf(line, client, directory) : {};
}

function hooksOf(send: Ask<Answer>, client: Client, directory: string): object {
  /** OpenCode does not wait for its events, so each message waits for the one before it. */
  let last: Promise<Answer> = Promise.resolve({});
  const ask: Ask<Answer> = (...message) => (last = last.then(() => send(...message)));
  const masks = new Map<string, string[]>();
  /** The parts of each reply that is under way. */
  const replies = new Map<string, Map<string, Part>>();
  const views = new Map<string, ViewClient>();
  /** By session: the levers that take part in it. */
  const levers = new Map<string, string[] | undefined>();
  const compactor = new Compactor(ask, client);
  const choice = new ModelChoice(send, client);
  const compacting = new Set<string>();
  /** The sessions whose newest prompt has not yet led to a request. */
  const unoffered = new Set<string>();
  const stopListening = listenToModelCalls({
    offered: (id, definitions) => unoffered.delete(id) && void ask('offered', { id, tools: definitions() }),
    titled: (id, spent) => masks.has(id) && void ask('titled', { id, ...spent }),
  });

  function toast(message: string | undefined, variant: 'info' | 'warning'): void {
    if (message) void client.tui.showToast({ body: { message, variant } }).catch(() => undefined);
  }

  /** Stored with the result, the note is in every later request too, also after a resume. */
  async function append(part: Part, note: string): Promise<void> {
    const { state = {}, sessionID, messageID, id } = part;
    const field = state.status === 'error' ? 'error' : 'output';
    state.metadata = { economizerNoteAt: state[field]?.length, ...state.metadata };
    state[field] = `${state[field] ?? ''}\n\n${note}`;
    await client._client.patch({ url: `/session/${sessionID}/message/${messageID}/part/${id}`, body: part });
  }

  async function prompted({ message: info, parts }: { message: Message['info']; parts: Part[] }): Promise<void> {
    const path = { id: info.sessionID };
    const prompt = parts.map(({ text }) => text ?? '').join('\n');
    const opening = {
      id: path.id,
      cwd: directory,
      prompt,
      agent: info.agent,
      args: process.argv.slice(2),
      message: outline({ info, parts }),
    };
    let answer = await ask('prompt', opening, true);
    if (answer.wantsHistory) {
      const [session, messages] = await Promise.all([client.session.get({ path }), client.session.messages({ path })]);
      answer = await ask(
        'prompt',
        { ...opening, session: { info: session.data, messages: messages.data?.map(outline) } },
        true,
      );
    }
    toast(answer.startLine && `Economizer: ${answer.startLine}`, 'info');
    toast(answer.tell, 'warning');
    masks.set(path.id, answer.masks ?? []);
    unoffered.add(path.id);
    await quietly(choice.prompted(info, answer));
    if (answer.conversation) return;
    levers.set(path.id, answer.levers);
    await useOpenAiFlex(send, path.id, answer.levers, info.model?.providerID);
    if (answer.editsByPatch || !showsViews(answer.levers)) views.delete(path.id);
    else if (!views.has(path.id)) views.set(path.id, new ViewClient(ask, path.id));
    // Parts are kept in the order of their ids.
    const id = `${parts.at(-1)?.id ?? 'prt_'}0`;
    if (answer.note)
      parts.push({ id, sessionID: path.id, messageID: info.id, type: 'text', synthetic: true, text: answer.note });
  }

  /** The last moment before a request, and the only one at which failed reads and edits can be answered. */
  async function requesting(messages: Message[]): Promise<void> {
    const newest = messages.at(-1);
    const id = newest?.info.sessionID ?? '';
    if (compacting.delete(id)) return;
    const calls = newest?.parts.filter(({ type }) => type === 'tool') ?? [];
    const carrier = calls.at(-1);
    // The agent waits for this answer, so it does not queue behind the step's record.
    const { note, abort, tell, restored } = carrier ? await send('calls', { id, calls }) : {};
    if (restored) masks.set(id, masks.get(id)?.filter((tool) => !restored.includes(tool)) ?? []);
    const user = messages.findLast(({ info }) => info.role === 'user')?.info;
    if (user) user.tools = { ...Object.fromEntries((masks.get(id) ?? []).map((tool) => [tool, false])), ...user.tools };

    toast(tell, 'warning');
    if (abort) await client.session.abort({ path: { id: abort } });
    const notes = abort ? '' : [note, await choice.noteAfter(calls)].filter(Boolean).join('\n\n');
    if (notes && carrier) await append(carrier, notes);
  }

  function happened({ type, properties: { info, part, sessionID: id } }: OpenCodeEvent): void {
    if (type === 'session.idle') void ask('answered', { id });
    else if (type === 'session.compacted') {
      void ask('compacted', { id });
      compactor.compacted(id ?? '');
    } else if (type === 'message.part.updated' && part) {
      replies.get(part.messageID)?.set(part.id, part);
      compactor.stored(part);
    } else if (type === 'message.updated' && info?.role === 'assistant') {
      const parts = replies.get(info.id);
      if (!info.time.completed) return void replies.set(info.id, parts ?? new Map<string, Part>());
      replies.delete(info.id);
      compactor.replied(info);
      const traced = [...(parts?.values() ?? [])].filter((each) => each.type === 'tool' || each.type === 'step-finish');
      if (parts) void ask('record', { id: info.sessionID, record: { info, parts: traced } });
    }
  }

  return {
    'chat.message': (_: unknown, output: Parameters<typeof prompted>[0]) => quietly(prompted(output)),
    'chat.params': async (
      { sessionID, agent, model }: { sessionID: string; agent: string; model: Model },
      { options }: { options: Fields },
    ) => {
      if (agent !== 'title') await quietly(choice.requesting(sessionID, model, options));
    },
    'experimental.chat.messages.transform': (_: unknown, { messages }: { messages: Message[] }) =>
      quietly(requesting(messages)),
    'tool.execute.before': async ({ tool, sessionID }: Call, { args }: { args: Arguments }) => {
      const viewClient = views.get(sessionID);
      if (viewClient) await map(viewClient, tool, args, directory);
    },
    'tool.execute.after': async ({ tool, sessionID, args }: Call & { args: Arguments }, done: { output: string }) => {
      const viewClient = tool === 'read' && views.get(sessionID);
      if (viewClient) done.output = await viewed(viewClient, args, done.output, directory);
      await quietly(compactor.compactIfDue(sessionID, levers.get(sessionID)));
    },
    'experimental.session.compacting': ({ sessionID }: { sessionID: string }, { context }: { context: string[] }) => {
      compacting.add(sessionID);
      context.push(...compactor.instructionsFor(sessionID));
      return Promise.resolve();
    },
    event: ({ event }: { event: OpenCodeEvent }) => quietly(Promise.resolve(event).then(happened)),
    dispose: () => {
      stopListening();
      return Promise.all([...masks.keys()].map((id) => ask('closed', { id })));
    },
  };
}
