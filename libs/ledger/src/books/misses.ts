import type { MissCause } from '@economizer/contracts/api/savings';
import type { Digest, Turn } from '@economizer/contracts/digest';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { Usage } from '@economizer/contracts/trace';
import { leverNamed } from '@economizer/levers/registry';
import { missPremium, promptSize } from '@economizer/pricing/usage';
import { alive, billedLifetime, isMainRequest, lifetimeMs, recordedLifetimeMs } from '@economizer/simulation/cache';
import { compactionAt } from '@economizer/simulation/compaction';
import { type History, isColdByMask } from '@economizer/simulation/history';

/** Anthropic's words for what changed. */
const statedCauses = new Map<string | undefined, MissCause>([
  ['model_changed', 'model'],
  ['tools_changed', 'tools'],
  ['system_changed', 'systemPrompt'],
  ['messages_changed', 'messages'],
]);

/** Why a request paid again for text that had been sent. A change counts before a pause, since no warm cache mends it. */
export function causeOfMiss(task: Digest, turn: Turn, { cached }: History): MissCause {
  if (turn.compacted || turn.subagent === sideThreads.compaction)
    return isOurCompaction(task, turn) ? 'ourCompaction' : 'compaction';
  const isMain = turn.subagent === undefined;
  const earlier = task.turns.slice(0, task.turns.indexOf(turn));
  const last = earlier.findLast((each) => each.subagent === turn.subagent && promptSize(each) > 0) ?? cached;
  if (last && last.model !== turn.model) return 'model';
  const stated = statedCauses.get(turn.missCause);
  if (stated) return stated;
  const keptMs =
    isMain || task.agent === 'codex' ? recordedLifetimeMs(task) : lifetimeMs[turn.usage.cacheWrite1h ? '1h' : '5m'];
  return (turn.at ?? NaN) - (last?.at ?? NaN) > keptMs ? 'pause' : 'unknown';
}

function isOurCompaction(task: Digest, turn: Turn): boolean {
  const { trigger = 'auto' } = compactionAt(task, turn) ?? {};
  const applied = Object.keys(task.assignment?.applied.values ?? {});
  return trigger === 'idle' || (trigger === 'auto' && applied.some((name) => leverNamed(name)?.compactionNotice));
}

/** What a conversation's first request paid for a shared prefix that it would have read, but for a change of our mask. */
export function missByMask(
  task: Digest,
  { openingTokens, prefix }: History,
  maskedTokens: number,
): { turn: Turn; premium: Usage } | undefined {
  const turn = openingTokens === undefined ? task.turns.find(isMainRequest) : undefined;
  if (turn?.at === undefined || !prefix || !isColdByMask(prefix.maskUse, task, maskedTokens)) return undefined;
  const warm = alive(prefix, turn.at, billedLifetime(task.turns));
  return warm && { turn, premium: missPremium(turn.usage, warm.tokens - maskedTokens) };
}
