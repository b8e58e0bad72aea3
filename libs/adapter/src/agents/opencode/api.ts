// As much of OpenCode's plugin interface as the plugin uses, and what the host answers it.
import type { PluginAnswer } from '../../host/plugin-client';

export interface Answer extends PluginAnswer {
  /** The host does not know the session: say the prompt again, with all that came before it. */
  wantsHistory?: boolean;
  /** The session to stop: for a subagent, the one that started it. */
  abort?: string;
  /** For a subagent's session: the conversation that it belongs to. */
  conversation?: string;
  /** A lever's choice. */
  model?: string;
  /** The model has no `edit` tool, and a patch is not mapped back from a view. */
  editsByPatch?: boolean;
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  tokens?: object;
  state?: {
    status?: string;
    output?: string;
    error?: string;
    metadata?: { sessionId?: string; economizerNoteAt?: number };
  };
}

export interface Message {
  info: {
    id: string;
    sessionID: string;
    role: string;
    agent?: string;
    /** On a prompt. */
    model?: { providerID: string; modelID: string; variant?: string };
    /** These four are on a reply. */
    providerID?: string;
    modelID?: string;
    summary?: unknown;
    tokens?: { input: number; output: number; cache: { read: number; write: number } };
    error?: { name: string; data: { statusCode?: number } };
    time: { completed?: number };
    /** On a prompt: false keeps a tool's definition out of its requests. */
    tools?: Record<string, boolean>;
  };
  parts: Part[];
}

export interface Call {
  tool: string;
  sessionID: string;
}

export interface OpenCodeEvent {
  type: string;
  properties: { sessionID?: string; info?: Message['info']; part?: Part };
}

export interface Model {
  id: string;
  status: string;
  release_date: string;
  cost: { input: number; output: number; cache: { read: number } };
  /** The options that make each level of effort. */
  variants?: Record<string, { effort?: string } | undefined>;
}

type OfSession<Data> = (request: { path: { id: string } }) => Promise<{ data?: Data }>;

export interface Client {
  session: {
    get: OfSession<object>;
    messages: OfSession<Message[]>;
    abort: OfSession<boolean>;
    summarize(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
  app: { agents(): Promise<{ data?: { name: string; native?: boolean; model?: object }[] }> };
  /** It lists only the models that the settings allow. */
  config: { providers(): Promise<{ data?: { providers: { id: string; models: Record<string, Model> }[] } }> };
  tui: { showToast(request: { body: { message: string; variant: 'info' | 'warning' } }): Promise<unknown> };
  /** For a route that the client has no method for. */
  _client: { patch(request: { url: string; body: object }): Promise<unknown> };
}
