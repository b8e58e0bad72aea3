// Part of the mod: it runs inside the agent, without Node.
import type { ModPart, ModSession, Step } from '../claude/mod';
import { effortVariable } from './claude-code';
import { rankOf } from './levels';

const name = 'effort';
const rank = (effort: Step['effort']): number => rankOf(String(effort));

/** Lowers the effort of each request. The variable would outrank the person's choice, so only a summary has it. */
export class EffortPart implements ModPart {
  /** The agent's own effort at the first request on each model. */
  private readonly own = new Map<string, Step['effort']>();
  /** A command's prompt may set an effort of its own, for one turn. */
  private isCommand = false;
  private isLowered = false;

  constructor(private readonly session: ModSession) {}

  onPrompt({ isCommand }: { isCommand: boolean }): Promise<void> {
    this.isCommand = isCommand;
    return Promise.resolve();
  }

  /** Unless a flag has set our level, choosing the agent's own in the picker changes nothing that we could see. */
  async onCommand(command: string, hasArguments: boolean): Promise<void> {
    const { session } = this;
    const isShown = !this.isLowered && session.isInForce(name);
    if (command === name && session.value(name) && (hasArguments || !isShown))
      await session.report(name, 'overridden', {});
  }

  async beforeStep(step: Step): Promise<Step> {
    const { session } = this;
    if (!session.value(name)) return step;
    const chosen = await session.model();
    if (step.agentId === undefined && step.index === 0 && !this.isCommand) await this.check(chosen, step.effort);
    const ceiling = session.value(name);
    const isLowered = !!ceiling && step.effort === this.own.get(chosen) && rank(step.effort) > rank(ceiling);
    if (step.agentId === undefined) this.isLowered = isLowered;
    return isLowered ? { ...step, effort: ceiling } : step;
  }

  async onSummary(isRunning: boolean): Promise<void> {
    if (this.isLowered)
      await this.session.setVariable(effortVariable, isRunning ? this.session.value(name) : undefined);
  }

  private async check(model: string, effort: Step['effort']): Promise<void> {
    const { session, own } = this;
    const ceiling = session.value(name) ?? '';
    if (own.has(model)) {
      if (effort !== own.get(model)) await session.report(name, 'overridden', {});
      return;
    }
    own.set(model, effort);
    if (rank(effort) > rank(ceiling)) await session.report(name, 'applied', { otherwise: String(effort) });
    else if (!session.isInForce(name)) await session.report(name, 'skipped', { reason: 'no-effect' });
    session.show(name, `effort ${ceiling} (/effort to change)`);
  }
}
