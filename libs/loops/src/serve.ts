import type { Serving } from '@economizer/contracts/learner';
import { watchSettingsSchema } from '@economizer/contracts/loops';
import type { Decisions } from '@economizer/contracts/policy';
import { findScope } from '@economizer/learning/scope';
import { budgetOf, stuckStrainOf } from './budget';
import type { LoopSection } from './learner';

export function serveLoops(
  section: LoopSection | undefined,
  { audience, settings: { loops }, modelAvailable }: Serving,
): Pick<Decisions, 'turnBudget' | 'guard'> {
  const successes = findScope(section?.scopes ?? [], audience)?.successes;
  const budget = successes ? budgetOf(successes, loops) : null;
  if (budget === null && loops.waitForBudget) return { turnBudget: null, guard: null };
  return {
    turnBudget: budget,
    guard: {
      ...watchSettingsSchema.parse(loops),
      judge: loops.judge && modelAvailable,
      budget,
      backstop:
        successes && budget !== null ? { turns: loops.backstop * budget, ...stuckStrainOf(successes, loops) } : null,
      ending: audience.mode === 'headless' || loops.stopInteractive ? 'stop' : 'notify',
    },
  };
}
