import type { LoopScope } from '@economizer/contracts/api/loops';
import { sizeOf } from './histogram';
import type { ScopeState } from './learner';

export function distributionOf(scope: ScopeState): Pick<LoopScope, 'successes' | 'failures' | 'turns'> {
  const [succeeded, failed] = [new Map(scope.successes.turns), new Map(scope.failedTurns)];
  return {
    successes: sizeOf(scope.successes.turns),
    failures: sizeOf(scope.failedTurns),
    turns: [...new Set([...succeeded.keys(), ...failed.keys()])]
      .sort((a, b) => a - b)
      .map((turns) => ({ turns, successes: succeeded.get(turns) ?? 0, failures: failed.get(turns) ?? 0 })),
  };
}
