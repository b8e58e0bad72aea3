import type { ListedAlert } from '@economizer/contracts/api/budgets';
import { type Alert, type Budget, eachPerson, type Scope, type Standing } from '@economizer/contracts/budgets';
import { dayOf } from '@economizer/format/day';
import { patternName, unknown, wholePercent } from '@economizer/format/figures';
import { dollars, shortDollars } from '@economizer/format/money';
import { plural } from '@economizer/format/plural';
import { utcTime } from '@economizer/format/time';
import { monthEnd, monthOf } from './month';
import { hasReached, isUnknown } from './spend';

type Spent = Pick<Standing, 'spentUsd' | 'unpricedRequests'>;

export const forecastNote =
  'A forecast is an estimate. It takes each day left to cost the mean of the last seven days and today so far; the pessimistic figure takes the dearest.';

export const pauseNote = (paused: readonly string[]): string =>
  `Economizer is paused in ${paused.map(patternName).join(', ')}: no cap refuses a run there.`;

/** Follows "the budget for". `name` is the person's, where names are shown. */
export function scopeName({ team, repos, workload, actor, name }: Scope & { name?: string }): string {
  if (team) return `team ${team}`;
  if (workload) return `workload ${workload}`;
  if (actor) return actor === eachPerson ? 'each person' : (name ?? `actor ${actor}`);
  return repos ?? 'the organisation';
}

export function describeBudget(budget: Budget): string {
  return `${budget.cap ? 'cap' : 'budget'} of ${dollars(budget.monthlyUsd)} a month for ${scopeName(budget)}`;
}

export function spentText(spent: Spent): string {
  if (isUnknown(spent)) return unknown;
  return `${spent.unpricedRequests > 0 ? 'at least ' : ''}${shortDollars(spent.spentUsd)}`;
}

/** Never rounded up to 100%, which means spent. */
export function shareText(standing: Standing): string {
  if (isUnknown(standing)) return unknown;
  const share = standing.spentUsd / standing.monthlyUsd;
  return wholePercent(hasReached(standing) ? share : Math.min(share, 0.99));
}

export type State = 'cap reached' | 'over' | 'forecast over' | 'partly priced' | 'within';

export function stateOf(standing: Standing): State {
  if (hasReached(standing)) return standing.cap ? 'cap reached' : 'over';
  if ((standing.forecast?.usd ?? 0) > standing.monthlyUsd) return 'forecast over';
  return standing.unpricedRequests > 0 ? 'partly priced' : 'within';
}

function unpricedNote({ unpricedRequests }: Spent): string | false {
  return unpricedRequests > 0 && `Not counted, for lack of a price: ${plural(unpricedRequests, 'request')}.`;
}

/** What a budget's spend leaves out. */
export function notesOn(standing: Standing): string[] {
  const { subscriptionUsd } = standing;
  return [
    unpricedNote(standing),
    subscriptionUsd > 0 && `Not counted: ${shortDollars(subscriptionUsd)} at list prices under subscriptions.`,
  ].filter((note) => note !== false);
}

export function describeStanding(standing: Standing): string {
  const { monthlyUsd, forecast } = standing;
  const estimate =
    forecast &&
    `Forecast for the month (an estimate from the last ${plural(forecast.days, 'day')}): ${shortDollars(forecast.usd)}, pessimistic ${shortDollars(forecast.pessimisticUsd)}.`;
  const spent = `Spent: ${spentText(standing)} of ${shortDollars(monthlyUsd)}.`;
  return [spent, unpricedNote(standing), estimate].filter(Boolean).join(' ');
}

const refusal = (now: number): string =>
  `New headless runs are refused until ${dayOf(monthEnd(now))} (UTC), or until an admin raises the cap.`;

/** It names no amount, since it is printed in CI logs that anybody may read. */
export function capReason(cap: Scope, now: number): string {
  const whose = cap.actor ? 'Your monthly cap' : `The monthly cap for ${scopeName(cap)}`;
  return `${whose} is reached. ${refusal(now)}`;
}

/** `names` are by actor. */
export function alertText(alert: Alert, names: ReadonlyMap<string, string>): string {
  const name = names.get(alert.actor ?? '');
  if (alert.kind === 'threshold') {
    const { percent, cap, at } = alert;
    const what = `The ${monthOf(at)} ${cap ? 'cap' : 'budget'} for ${scopeName({ ...alert, name })}`;
    const effect = cap && percent >= 100 && refusal(at);
    return [`${what} has reached ${percent}%.`, describeStanding(alert), effect].filter(Boolean).join(' ');
  }
  const { agent, repo, workload, actor, limitUsd, task } = alert;
  const where = `${agent} in ${repo}${workload ? `, workload ${workload}` : ''}, by ${scopeName({ actor, name })}`;
  return `Runaway conversation: ${where}, has cost ${spentText(alert)}, past the limit of ${shortDollars(limitUsd)}. Its task is ${task}.`;
}

export function deliveryText({ deliveredAt, failure }: ListedAlert): string {
  if (deliveredAt !== null) return `sent ${utcTime(deliveredAt)}`;
  return failure ? `not sent yet: ${failure}` : 'not sent';
}
