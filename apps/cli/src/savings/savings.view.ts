import { shellWord } from '@economizer/format/shell';
import type { Answer } from '@economizer/contracts/api/route';
import type { getSavings, Group, Grouping, listOwnTotals } from '@economizer/contracts/api/savings';
import { plural } from '@economizer/format/plural';
import { count, describeTokens, percent, range } from '@economizer/format/figures';
import { dollars, markedCost } from '@economizer/format/money';
import { describeEstimated, estimateNote, markedTitle } from '@economizer/ledger/reports/estimated';
import { describeMisses } from '@economizer/ledger/reports/misses';
import { isEmpty, netUsdOf, ownCallsUsdOf } from '@economizer/ledger/reports/known';
import { groupName, noPullRequests, pullRequestNote } from '@economizer/ledger/reports/wording';
import { describeUnpriced, rateOptions } from '@economizer/ledger/reports/unpriced';
import { describeInterval } from '@economizer/experiments/statistics/wording';
import { table } from '../terminal/report';
import { renderSections, wrapped } from '../terminal/sections';
import { paint, printable } from '../terminal/text';

type Savings = Answer<typeof getSavings> & { by?: Grouping; rows?: Group[] };

type Column = [title: string, usd: (row: Group) => number | null];

export function renderSavings(savings: Savings): string {
  if (isEmpty(savings)) {
    return "No tasks match. Send the agents' history with `economizer import`, or run one with `economizer run`.";
  }
  const { costUsd, by, rows } = savings;
  const priced = costUsd ? [spending(savings, costUsd), ...misses(savings, costUsd), potential(savings, costUsd)] : [];
  const hasEstimates = savings.computed.estimated.usd !== 0 || savings.potential.estimated.usd !== 0;
  const closing = hasEstimates ? [wrapped(`${estimateNote} \`economizer plan\` says what to turn on.`, 0)] : [];
  const totals = by && rows ? [totalsBy(by, rows)] : [];
  return [
    headline(savings),
    ...warnings(savings),
    measured(savings),
    ...computed(savings),
    ...priced,
    ...totals,
    ...closing,
  ].join('\n\n');
}

export function renderOwnSpend({ actor, all, by, rows }: Answer<typeof listOwnTotals>): string {
  if (isEmpty(all)) return `None of your tasks match. You are the actor ${actor}.`;
  const spent = `${paint('bold', 'You spent')} ${markedCost(all)} on ${plural(all.tasks, 'task')}, as the actor ${actor}.`;
  return [spent, totalsBy(by, rows)].join('\n\n');
}

function headline(savings: Savings): string {
  const { tasks, repositories, tokens, meteredUsd, subscriptionUsd } = savings;
  const where = `${plural(tasks, 'task')} in ${plural(repositories, 'repository', 'repositories')}`;
  const split = ` (${dollars(meteredUsd)} metered, ${dollars(subscriptionUsd)} under subscriptions at list price)`;
  const cost = markedCost(savings, (usd) => dollars(usd) + (subscriptionUsd > 0 ? split : ''));
  return [
    `${paint('bold', 'Cost')}    ${cost} for ${where}`,
    `${paint('bold', 'Tokens')}  ${describeTokens(tokens)}`,
  ].join('\n');
}

function warnings({ unpriced, notes, fallbacks }: Savings): string[] {
  const models = unpriced
    .map((each) => `${printable(describeUnpriced(each))} (${count(each.tokens)} tokens)`)
    .join('; ');
  const lines = fallbacks.map(
    ({ repo, reason }) =>
      `${paint('yellow', 'Fallback')} ${printable(repo)} runs the agent's defaults. ${reason} Undo with --lift-fallback.`,
  );
  const [mostUsed] = unpriced;
  if (mostUsed) {
    const variant = mostUsed.variant === undefined ? '' : ` --variant ${shellWord(printable(mostUsed.variant))}`;
    lines.push(
      `${paint('yellow', 'Unpriced')} In no dollar figure: ${models}. Give dollars per million tokens, for past tasks too:`,
      `  economizer price ${shellWord(printable(mostUsed.model))}${variant} ${rateOptions}`,
    );
  }
  lines.push(...notes.map((note) => `${paint('yellow', 'Note')}     ${printable(note)}`));
  return lines.length > 0 ? [lines.join('\n')] : [];
}

function measured({ measured }: Savings): string {
  const { summary, status, savedUsd, successChange, withOutcome, confidence } = measured;
  const amount =
    savedUsd && status !== 'inconclusive'
      ? [`Saved: ${dollars(savedUsd.estimate)} (${range(savedUsd, dollars)}).`]
      : [];
  const success = successChange
    ? `Success changed by ${describeInterval(successChange, ' points')}.`
    : `Success: too few outcomes (${count(withOutcome.treated)} under the policy, ${count(withOutcome.control)} in the control group).`;
  const title = `Measured against the control group, over all days, teams, agents and models, at ${percent(confidence)} confidence`;
  return [paint('bold', title), summary, ...amount, success].join('\n');
}

function computed(savings: Savings): string[] {
  const { computed } = savings;
  const ownUsd = ownCallsUsdOf(savings);
  if (ownUsd === 0 && computed.injectedUsd === 0 && !Object.values(computed.byLever).some(Boolean)) return [];
  const priced = (usd: number): string => dollars(savings.costUsd === null ? null : usd);
  const rows = [
    ...Object.entries(computed.byLever).map(([lever, usd]) => [
      markedTitle(lever, computed.estimated).toLowerCase(),
      priced(usd),
    ]),
    ['text that we added', priced(0 - computed.injectedUsd)],
    ['our own model calls', dollars(ownUsd && -ownUsd)],
    [['net', describeEstimated(computed.estimated)].filter(Boolean).join(', '), dollars(netUsdOf(savings))],
  ];
  return [
    table(
      [`${computed.estimated.usd === 0 ? 'Computed' : 'Computed and estimated'} from recorded runs`, 'saved'],
      rows,
    ),
  ];
}

function spending(savings: Savings, costUsd: number): string {
  const { spending } = savings;
  return shares('Where the money goes', costUsd, {
    prefix: spending.prefixUsd,
    'file reads': spending.readsUsd,
    'other tool output': spending.toolOutputUsd,
    'messages sent again': spending.messagesUsd,
    'model output': spending.modelOutputUsd,
    'cache misses': spending.cacheMissesUsd,
    'of all that, tasks reported failed': spending.failedTasksUsd,
    'on top, our own calls': ownCallsUsdOf(savings),
  });
}

function misses({ misses }: Savings, costUsd: number): string[] {
  return misses.length > 0 ? [renderSections([describeMisses(misses, costUsd)])] : [];
}

function potential({ potential }: Savings, costUsd: number): string {
  return shares('Still to save (upper bound)', costUsd, {
    'tools never called': potential.unusedToolsUsd,
    ...Object.fromEntries(
      Object.entries(potential.byLever).map(([lever, usd]) => [
        markedTitle(lever, potential.estimated).toLowerCase(),
        usd,
      ]),
    ),
    'turns that only failed': potential.failedTurnsUsd,
  });
}

function shares(title: string, whole: number, parts: Record<string, number | null>): string {
  return table(
    [title, 'cost', 'share'],
    Object.entries(parts).map(([name, usd]) => [name, dollars(usd), percent(usd && usd / whole)]),
  );
}

function totalsBy(by: Grouping, rows: readonly Group[]): string {
  if (by === 'pull-request' && rows.length === 0) return wrapped(noPullRequests, 0);
  const beside = (part: 'computed' | 'potential'): Column[] =>
    rows.some((row) => row[part].estimated.usd !== 0)
      ? [
          ['of it estimated', (row) => row[part].estimated.usd],
          ['pessimistic', (row) => row[part].estimated.pessimisticUsd],
        ]
      : [];
  const columns: Column[] = [
    ['of it metered', (row) => row.meteredUsd],
    [beside('computed').length > 0 ? 'net saving' : 'computed saving', netUsdOf],
    ...beside('computed'),
    ['still to save', (row) => row.potential.totalUsd],
    ...beside('potential'),
  ];
  const totals = table(
    [by, 'tasks', 'cost', ...columns.map(([title]) => title)],
    rows.map((row) => [
      groupName(row) ?? '(none)',
      count(row.tasks),
      markedCost(row),
      ...columns.map(([, usd]) => dollars(row.costUsd === null ? null : usd(row))),
    ]),
  );
  return by === 'pull-request' ? `${totals}\n${wrapped(pullRequestNote, 0)}` : totals;
}
