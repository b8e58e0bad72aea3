import type { Digest, Turn } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { lifetimeOf, withLifetime } from '../cache/lifetime';
import { type Circumstances, type Undone, undoLevers } from '../computed/applied';
import { withToolTokens } from '../computed/rewrites';
import { unusedTokensOf } from '../computed/tool-tokens';
import { timeOf } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';
import { breakDown, type Context } from './breakdown';
import { Voucher } from './voucher';

interface TaskSetting extends Circumstances {
  /** What the conversation's last prompt held. */
  context?: Context;
}

export interface Booking {
  voucher: Voucher;
  context: Context | undefined;
  maskedTokens: number;
  undone: Undone;
  /** The turns under each lifetime, where the task tells anything about that. */
  byLifetime?: Record<CacheLifetime, readonly Turn[]>;
}

/** Writes one task into every account. */
export function bookTask(task: Digest, setting: TaskSetting): Booking {
  const { turns, outcome } = task;
  const voucher = new Voucher(timeOf(task), {
    team: task.actor.team ?? null,
    agent: task.agent,
    subscription: task.billing === 'subscription',
  });
  const used = turns.filter((turn) => promptSize(turn) > 0 || turn.usage.output > 0);
  voucher.countTask(used[0]);
  for (const turn of used) voucher.countRequest(turn);
  if (outcome.source === 'reported' && !outcome.success) for (const turn of used) voucher.book(turn, 'failedTasks');
  for (const turn of failedTurns(task)) voucher.book(turn, 'failedTurns');
  const context = breakDown(turns, setting.context, (turn, part, usage) => voucher.book(turn, part, usage));

  const undone = undoLevers(task, setting);
  voucher.bookDifference('injected', turns, undone.withoutText);
  voucher.bookDifference('savedByTools', undone.withoutMask, undone.withoutText);
  voucher.bookDifference('savedByCache', undone.withoutAny, undone.withoutMask);
  voucher.bookDifference('unusedTools', turns, withToolTokens(turns, -unusedTokensOf(task)));

  const booking: Booking = { voucher, context, maskedTokens: setting.maskedTokens, undone };
  const lifetime = lifetimeOf(turns);
  if (!lifetime) return booking;
  const other = withLifetime(turns, lifetime === '5m' ? '1h' : '5m', setting.warmth);
  voucher.bookDifference('otherLifetime', turns, other);
  booking.byLifetime = lifetime === '5m' ? { '5m': turns, '1h': other } : { '5m': other, '1h': turns };
  return booking;
}

/** Turns whose every call was refused, or failed without being a check: a failing test is work, not waste. */
function failedTurns({ turns, steps }: Digest): Turn[] {
  // Steps count requests, so they cannot be matched with merged turns.
  if (turns.some(({ requests = 1 }) => requests > 1)) return [];
  const wasted = new Array<boolean | undefined>(turns.length);
  for (const { turn, status, invocations } of steps) {
    const failed = status === 'refused' || (status === 'failed' && !invocations?.some(({ role }) => role === 'check'));
    wasted[turn] = failed && (wasted[turn] ?? true);
  }
  return turns.filter((_, index) => wasted[index]);
}
