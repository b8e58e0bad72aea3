import type { LoopScope } from '@economizer/contracts/api/loops';
import { sizeOf } from './histogram';
import type { ScopeState } from './learner';

export function distributionOf(scope: ScopeState): Pick<LoopScope, 'successes' | 'failures' | 'turns'> {
  const [succeeded, failed] = [scope.successes.turns, scope.failedTurns];
  return {
    successes: sizeOf(succeeded),
    failures: sizeOf(failed),
    turns: Object.keys({ ...succeeded, ...failed })
      .map(Number)
      .map((turns) => ({ turns, successes: succeeded[turns] ?? 0, failures: failed[turns] ?? 0 })),
  };
}
