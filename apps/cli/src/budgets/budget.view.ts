import {
  deliveryText,
  describeBudget,
  forecastNote,
  notesOn,
  pauseNote,
  scopeName,
  shareText,
  spentText,
  stateOf,
} from '@economizer/budgets/wording';
import type { listAlerts, listBudgets, NamedStanding } from '@economizer/contracts/api/budgets';
import type { Answer } from '@economizer/contracts/api/route';
import { shortDollars } from '@economizer/format/money';
import { plural } from '@economizer/format/plural';
import { periodName, utcTime } from '@economizer/format/time';
import { table } from '../terminal/report';
import { paint, printable } from '../terminal/text';

const peopleShown = 20;

export const noWebhook =
  'No webhook is set, so alerts are not sent. An admin sets one with `economizer budget webhook set URL`.';

function renderStandings(standings: NamedStanding[]): string {
  const header = ['for', 'kind', 'amount', 'spent', 'used', 'forecast', 'pessimistic', 'state'];
  const rows = standings.map((each) => [
    scopeName(each),
    each.cap ? 'cap' : 'warns',
    shortDollars(each.monthlyUsd),
    spentText(each),
    shareText(each),
    shortDollars(each.forecast?.usd),
    shortDollars(each.forecast?.pessimisticUsd),
    stateOf(each),
  ]);
  const notes = standings.flatMap((each) => notesOn(each).map((note) => printable(`${scopeName(each)}: ${note}`)));
  return [table(header, rows), ...notes].join('\n');
}

export function renderBudgets({ month, budgets, eachPerson, paused }: Answer<typeof listBudgets>): string {
  if (budgets.length === 0 && !eachPerson)
    return 'There is no budget that you may see. An admin sets one with `economizer budget set USD`.';
  const people = eachPerson?.people ?? [];
  return [
    paint('bold', `Budgets for ${periodName(month)} (UTC)`),
    budgets.length > 0 && renderStandings(budgets),
    eachPerson && `There is a ${describeBudget(eachPerson)}.`,
    people.length > 0 && renderStandings(people.slice(0, peopleShown)),
    people.length > peopleShown && `${plural(people.length - peopleShown, 'more person', 'more people')}: see --json.`,
    paused.length > 0 && printable(pauseNote(paused)),
    budgets.length + people.length > 0 && forecastNote,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function renderAlerts({ total, alerts, hasWebhook }: Answer<typeof listAlerts>): string {
  return [
    ...alerts.map(
      (each) => `${paint('bold', utcTime(each.alert.at))}  ${deliveryText(each)}\n  ${printable(each.text)}`,
    ),
    total === 0 && 'No alerts.',
    total > alerts.length && `${plural(total - alerts.length, 'older alert')}: raise --limit.`,
    !hasWebhook && noWebhook,
  ]
    .filter(Boolean)
    .join('\n');
}
