// Part of the mod: it runs inside the agent, without Node.
import { inheritsModel, type ModPart, type ModSession, type Spawn, type Step } from '../claude/mod';
import { claudeAlias, claudeRank } from '../claude/models';

const name = 'model';

/** Lowers the model of each request where no flag has, and ends the lever when the person chooses one. */
export class ModelPart implements ModPart {
  /** The model that the person saw as chosen at the first request. */
  private first?: string;
  /** The subagents that run on their parent's model. */
  private readonly inheriting = new Set<string | undefined>([undefined]);
  private hasAnswered = false;

  constructor(private readonly session: ModSession) {}

  /** Where the picker shows another model than ours as chosen, choosing that one changes nothing that we could see. */
  async onCommand(command: string, hasArguments: boolean): Promise<void> {
    const { session, alias } = this;
    if (!alias || !['model', 'fast'].includes(command)) return;
    if (hasArguments || claudeRank(session.startModel) > claudeRank(alias))
      await session.report(name, 'overridden', {});
  }

  onSpawned(spawn: Spawn, { agentId }: { agentId: string }): Promise<void> {
    if ((spawn.fork || inheritsModel(spawn)) && this.inheriting.has(spawn.parentAgentId)) this.inheriting.add(agentId);
    return Promise.resolve();
  }

  async beforeStep(step: Step): Promise<Step> {
    const { session, alias } = this;
    if (!alias) return step;
    const chosen = await session.model();
    if (this.first === undefined) await this.begin(chosen, alias);
    else if (chosen !== this.first) await session.report(name, 'overridden', {});
    // Any other model is a skill's, a subagent's own, or a fallback.
    const isDefault = step.model === chosen && this.inheriting.has(step.agentId);
    return this.alias && isDefault && claudeRank(chosen) > claudeRank(alias) ? { ...step, model: alias } : step;
  }

  fallbackFor({ model, agentId }: Step): string | undefined {
    return model === this.alias && this.inheriting.has(agentId) ? this.first : undefined;
  }

  /** A model that is forbidden or refused leaves the answer to the agent's own. */
  async afterStep({ agentId, model }: Step, answeredBy: string | undefined): Promise<void> {
    const { alias } = this;
    if (!alias || agentId !== undefined || !answeredBy) return;
    if (claudeRank(answeredBy) <= claudeRank(alias)) this.hasAnswered = true;
    else if (!this.hasAnswered || model === this.first)
      await this.session.report(name, 'skipped', { reason: 'unsupported' });
  }

  private get alias(): string | undefined {
    const size = this.session.value(name);
    return size && claudeAlias(size);
  }

  /** A flag or a resume may have put the conversation on our model already. */
  private async begin(chosen: string, alias: string): Promise<void> {
    const { session } = this;
    const [own, ours] = [claudeRank(chosen), claudeRank(alias)];
    this.first = chosen;
    if (chosen !== session.startModel) await session.report(name, 'skipped', { reason: 'chosen-by-user' });
    else if (own > ours) await session.report(name, 'applied', { otherwise: chosen });
    else if (own < 0) await session.report(name, 'skipped', { reason: 'unsupported' });
    else if (!session.isInForce(name)) await session.report(name, 'skipped', { reason: 'no-effect' });
    session.show(name, `model ${alias} (/model to change)`);
  }
}
