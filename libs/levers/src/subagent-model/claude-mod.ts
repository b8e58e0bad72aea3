// Part of the mod: it runs inside the agent, without Node.
import { inheritsModel, type ModPart, type ModSession, type Spawn, type Step } from '../claude/mod';
import { claudeAliases, claudeRank } from '../claude/models';

const name = 'subagent-model';
const readOnly = ['Explore', 'Plan'];

export class SubagentModelPart implements ModPart {
  /** By the id of each subagent that we have moved: the model that it would have had. */
  private readonly moved = new Map<string | undefined, { own: string; isRefused?: boolean }>();

  constructor(private readonly session: ModSession) {}

  modelFor(spawn: Spawn): string | undefined {
    const types = this.session.value(name);
    const isMoved = types === 'all' || (types !== undefined && readOnly.includes(spawn.subagentType));
    return isMoved && inheritsModel(spawn) ? claudeAliases[claudeRank(this.parentModelOf(spawn)) - 1] : undefined;
  }

  async onSpawned(spawn: Spawn, { agentId, model }: { agentId: string; model: string }): Promise<void> {
    const wanted = this.modelFor(spawn);
    if (wanted === undefined) return;
    // Claude Code keeps the parent's model where the organisation forbids ours.
    if (claudeRank(model) === claudeRank(wanted)) this.moved.set(agentId, { own: this.parentModelOf(spawn) });
    else await this.giveUp();
  }

  beforeStep(step: Step): Promise<Step> {
    const moved = this.moved.get(step.agentId);
    return Promise.resolve(moved?.isRefused ? { ...step, model: moved.own } : step);
  }

  fallbackFor({ agentId }: Step): string | undefined {
    const moved = this.moved.get(agentId);
    return moved?.isRefused ? undefined : moved?.own;
  }

  async afterStep({ agentId, model }: Step, answeredBy: string | undefined): Promise<void> {
    const moved = this.moved.get(agentId);
    if (!moved || moved.isRefused || !answeredBy || model !== moved.own) return;
    moved.isRefused = true;
    await this.giveUp();
  }

  /** Another lever may have changed it. */
  private parentModelOf({ parentAgentId, parentModel }: Spawn): string {
    return this.session.lastModel(parentAgentId) ?? parentModel;
  }

  private giveUp(): Promise<unknown> {
    return this.session.report(name, 'skipped', { reason: 'unsupported' });
  }
}
