import type { Turn } from '@economizer/contracts/digest';
import { addUsage, freshClass, noUsage } from '@economizer/pricing/usage';
import { type Rewrite, unchanged } from '@economizer/simulation/rewrite';
import type { Assumptions, SimulatedTask } from '@economizer/simulation/simulation';

/** Only the model's own maker is asked for the tier, and Google only by Gemini CLI. */
function canRunOnFlex(agent: string, { model, provider, tier, speed }: Turn): boolean {
  if (tier !== undefined || speed !== undefined) return false;
  if (agent === 'gemini') return model.startsWith('gemini-');
  return (provider ?? 'openai') === 'openai' && /^(gpt-([5-9]|\d\d)|o[34])/.test(model);
}

/**
 * Moves a headless, metered task to the flex tier, or back. In the pessimistic case every task is refused halfway, and
 * the standard tier then has nothing in its cache.
 */
export function simulate(
  { task }: SimulatedTask,
  from: string | undefined,
  to: string | undefined,
  { isPessimistic }: Assumptions,
): Rewrite {
  if ((from === undefined) === (to === undefined)) return unchanged;
  if (to === undefined) return (turn) => (turn.tier === 'flex' ? { ...turn, tier: undefined } : turn);
  if (task.mode !== 'headless' || task.billing === 'subscription') return unchanged;
  let left = isPessimistic ? Math.floor(task.turns.length / 2) : Infinity;
  let wasOnFlex = false;
  return (turn) => {
    if (!canRunOnFlex(task.agent, turn)) return turn;
    const hasJustLeft = left === 0 && wasOnFlex;
    wasOnFlex = left-- > 0;
    if (wasOnFlex) return { ...turn, tier: 'flex' };
    if (!hasJustLeft) return turn;
    const { usage } = turn;
    const missed = { ...noUsage(), cacheRead: -usage.cacheRead, [freshClass(usage)]: usage.cacheRead };
    return { ...turn, usage: addUsage({ ...usage }, missed) };
  };
}
