import type { Digest } from '@economizer/contracts/digest';
import { sideThreads } from '@economizer/contracts/side-threads';
import { promptSize } from '@economizer/pricing/usage';
import { compactionAt } from '@economizer/simulation/compaction';
import { tokensIn } from '../tokens';
import { nearLimit } from './simulate';

/**
 * The first request near the size. Where one step takes the context past it, the arm without the lever sends that
 * request and the arm with it compacts first, so such a compaction is the same point.
 */
export function trigger(task: Digest, size: string): number {
  const near = nearLimit * (tokensIn(size) ?? Infinity);
  return task.turns.findIndex((turn) => {
    if (promptSize(turn) >= near) return true;
    const isCompacting = turn.compacted === true || turn.subagent === sideThreads.compaction;
    const compaction = isCompacting ? compactionAt(task, turn) : undefined;
    return !!compaction && (compaction.trigger ?? 'auto') === 'auto' && (compaction.tokensBefore ?? Infinity) >= near;
  });
}
