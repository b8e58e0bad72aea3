// Part of the plugin: it runs inside the agent.
import type { Fields } from '@economizer/traces/fields';
import type { Ask } from '../../host/plugin-client';
import { lowerEffort } from '../../host/plugin-effort';
import type { Answer, Client, Message, Model, Part } from './api';

const afterRefusal =
  "The subagent's model was refused, through no fault of yours. Make the same call again: it will run on your own model.";

/** Gives prompts the model, and requests the effort, that the levers choose. */
export class ModelChoice {
  /** By session, also a subagent's: its conversation, and the levers that choose the effort in that. */
  private readonly sessions = new Map<string, { id: string; levers: string[] }>();
  /** By the session of each subagent that is on a model of our choice: that model. */
  private readonly moved = new Map<string | undefined, string>();

  constructor(
    private readonly ask: Ask<Answer>,
    private readonly client: Client,
  ) {}

  /** Changes the prompt's model in place, before OpenCode stores it. Its steps and compactions then follow. */
  async prompted(
    { sessionID, agent, model }: Message['info'],
    { conversation, levers = [], effortLevers = [] }: Answer,
  ): Promise<void> {
    const id = conversation ?? sessionID;
    this.sessions.set(sessionID, { id, levers: effortLevers });
    const lever = conversation ? 'subagent-model' : 'model';
    if (!model || !levers.includes(lever)) return;
    const [agents, config] = await Promise.all([this.client.app.agents(), this.client.config.providers()]);
    const definition = agents.data?.find(({ name }) => name === agent);
    if (!definition?.native || definition.model) return;
    const offered = Object.values(config.data?.providers.find((each) => each.id === model.providerID)?.models ?? {})
      .filter((each) => each.status === 'active' || each.id === model.modelID)
      .map(({ id, release_date: released, cost }) => ({
        id,
        released,
        prices: [cost.input, cost.cache.read, cost.output],
      }));
    const chosen = await this.ask(`${lever}.choose`, { id, model: model.modelID, type: agent, offered });
    if (!chosen.model) return;
    model.modelID = chosen.model;
    if (conversation) this.moved.set(sessionID, chosen.model);
  }

  /** Changes a request's options in place. */
  async requesting(session: string, { variants }: Model, options: Fields): Promise<void> {
    const { id, levers = [] } = this.sessions.get(session) ?? {};
    if (id === undefined) return;
    // OpenCode sends Claude no effort, so the provider's default applies.
    const wanted = { ...(variants?.low?.effort && { effort: 'default' }), ...options };
    // A model without that variant takes only some levels, or none.
    const lowered = await lowerEffort(variants?.low ? wanted : {}, levers, (event, message) =>
      this.ask(event, { id, ...message }),
    );
    if (lowered) Object.assign(options, wanted);
  }

  /** A note for the model, if one of these calls started a subagent whose model was ours and was refused. */
  async noteAfter(calls: Part[]): Promise<string | undefined> {
    let note: string | undefined;
    for (const { state } of calls) {
      const session = state?.metadata?.sessionId ?? '';
      const model = this.moved.get(session);
      if (state?.status !== 'error' || !model) continue;
      this.moved.delete(session);
      const { error } = (await this.client.session.messages({ path: { id: session } })).data?.at(-1)?.info ?? {};
      if (error?.name !== 'APIError') continue;
      const isLasting = [403, 404].includes(error.data.statusCode ?? 0);
      await this.ask('subagent-model.refused', { id: this.sessions.get(session)?.id, model, isLasting });
      note = afterRefusal;
    }
    return note;
  }
}
