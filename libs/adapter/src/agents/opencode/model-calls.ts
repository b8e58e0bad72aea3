// Part of the plugin: it runs inside the agent. OpenCode tells plugins neither a request's tools nor what a title
// cost. The AI SDK, through which it calls models, tells both to the listeners in a global list.

interface Started {
  /** The same object throughout a call. */
  metadata?: { sessionId?: string };
  tools?: Record<string, { description?: string; inputSchema?: { jsonSchema?: unknown } }>;
  activeTools?: string[];
  messages?: { role: string; content: unknown }[];
}

interface Finished extends Pick<Started, 'metadata'> {
  model: { modelId: string };
  usage: object;
}

export interface ModelCallListener {
  /** The tools of a session's request. They are listed only if asked for. */
  offered(session: string, definitions: () => object[]): void;
  titled(session: string, spent: { model: string; usage: object }): void;
}

function asksForTitle({ messages }: Started): boolean {
  const opening = messages?.find(({ role }) => role === 'user')?.content;
  return typeof opening === 'string' && opening.startsWith('Generate a title');
}

/** Returns the way to stop. */
export function listenToModelCalls(listener: ModelCallListener): () => void {
  const titles = new WeakSet<object>();
  const integration = {
    onStart(call: Started): void {
      const { metadata, tools = {}, activeTools = [] } = call;
      if (metadata?.sessionId === undefined) return;
      const definitions = (): object[] =>
        activeTools.map((name) => ({
          name,
          description: tools[name]?.description,
          parameters: tools[name]?.inputSchema?.jsonSchema,
        }));
      if (activeTools.length > 0) listener.offered(metadata.sessionId, definitions);
      else if (asksForTitle(call)) titles.add(metadata);
    },
    onStepFinish({ metadata, model, usage }: Finished): void {
      if (metadata?.sessionId && titles.has(metadata))
        listener.titled(metadata.sessionId, { model: model.modelId, usage });
    },
  };
  const shared = globalThis as { AI_SDK_TELEMETRY_INTEGRATIONS?: object[] };
  const others = (): object[] => shared.AI_SDK_TELEMETRY_INTEGRATIONS?.filter((each) => each !== integration) ?? [];
  shared.AI_SDK_TELEMETRY_INTEGRATIONS = [...others(), integration];
  return () => (shared.AI_SDK_TELEMETRY_INTEGRATIONS = others());
}
