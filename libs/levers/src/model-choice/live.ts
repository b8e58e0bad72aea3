import { list, text } from '@economizer/traces/fields';
import type { LiveContext, LiveLever } from '../binding';
import { cheaperModel, type OfferedModel, rankOf } from './sizes';

/** Chooses among the models that an agent's plugin lists, and so never one that the agent's settings leave out. */
export class LiveModel implements LiveLever {
  /** `rankFor` gives the wanted size, or undefined for a thread that the lever leaves alone. */
  constructor(
    private readonly lever: string,
    private readonly context: LiveContext<string>,
    private readonly rankFor: (value: string, own: number, subagentType?: string) => number | undefined,
  ) {}

  answer(event: string, { model, type, offered, isLasting }: Record<string, unknown>): Promise<{ model?: string }> {
    if (event === 'choose') return Promise.resolve({ model: this.choose(String(model), text(type), offered) });
    if (isLasting) this.context.agent.refusals?.add(this.lever, String(model));
    this.context.report('skipped', { reason: 'unsupported' });
    return Promise.resolve({});
  }

  private choose(own: string, type: string | undefined, offered: unknown): string | undefined {
    const { context, lever } = this;
    const [value, ownRank] = [context.value(), rankOf(own)];
    const rank = value === undefined ? undefined : this.rankFor(value, ownRank, type);
    if (rank === undefined) return undefined;
    const isSmallEnough = ownRank >= 0 && (ownRank <= rank || rank < 0);
    const served = (list(offered) as unknown as OfferedModel[]).filter(
      ({ id }) => !context.agent.refusals?.has(lever, id),
    );
    const model = isSmallEnough ? undefined : cheaperModel(own, rank, served);
    if (model) context.report('applied', { otherwise: own });
    else context.report('skipped', { reason: isSmallEnough ? 'no-effect' : 'unsupported' });
    return model;
  }
}
