import type { ContextPoint, ConversationReport, DearTurn } from '@economizer/contracts/api/conversations';
import { compact, wholePercent } from '@economizer/format/figures';
import { shortDollars } from '@economizer/format/money';
import { duration } from '@economizer/format/time';
import { missTitle } from '../reports/misses';

const triggers = { auto: 'automatic', manual: 'asked for', idle: 'by Economizer, in a pause', unknown: undefined };

export function turnName({ turn, thread }: DearTurn): string {
  return thread === undefined ? `Turn ${turn}` : `After turn ${turn} (${thread})`;
}

/** What happened at a turn, beside the turn itself. Empty for most. */
export function describeEvents({ pauseMs, compaction, miss }: ContextPoint): string {
  const trigger = compaction && triggers[compaction];
  return [
    pauseMs && `A pause of ${duration(pauseMs)}.`,
    compaction && `A compaction${trigger ? ` (${trigger})` : ''}.`,
    miss &&
      `A cache miss of ${compact(miss.tokens)} tokens, for ${shortDollars(miss.usd)}. Cause: ${missTitle(miss.cause).toLowerCase()}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A long conversation's cost lies in its many plain turns, which its dearest ones would not show. */
export function describeSplit({ split, costUsd }: ConversationReport): string | undefined {
  if (!costUsd) return undefined;
  const parts = [
    [split.contextUsd, 'carrying earlier context'],
    [split.missUsd, 'cache misses'],
    [split.newTextUsd, 'new text'],
    [split.outputUsd, "the model's output"],
  ] as const;
  const shares = parts.toSorted(([a], [b]) => b - a).map(([usd, name]) => `${wholePercent(usd / costUsd)} to ${name}`);
  return `Over all turns, the cost went ${shares.join(', ')}.`;
}

export function describeOrigin({ arm, sources }: ConversationReport): string {
  if (arm) return arm === 'control' ? 'In the control group' : 'Under the policy';
  if (sources.includes('live')) return 'Began with no policy';
  return sources.includes('import') ? 'Imported' : 'Known only from telemetry';
}
