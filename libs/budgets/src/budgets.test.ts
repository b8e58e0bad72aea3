import type { Budget, ThresholdAlert } from '@economizer/contracts/budgets';
import { accountOf, Budgets } from './accounts';
import { forecaster } from './forecast';
import { monthEnd, monthOf } from './month';
import { slackMessage } from './slack';
import { type Spend, unspent } from './spend';
import { dueThresholds } from './thresholds';
import { shareText, spentText, stateOf } from './wording';

const budget: Budget = { monthlyUsd: 1_000, cap: false };
const spent = (spentUsd: number, more: Partial<Spend> = {}): Spend => ({ ...unspent(budget), spentUsd, ...more });

it.each([
  ['2026-12-31T23:59:59.999Z', '2026-12', '2027-01-01'],
  ['2027-01-01T00:30:00+01:00', '2026-12', '2027-01-01'],
  ['2028-02-29T00:00:00Z', '2028-02', '2028-03-01'],
])('%s is in the month %s, which ends on %s', (time, month, end) => {
  expect([monthOf(Date.parse(time)), monthEnd(Date.parse(time))]).toEqual([month, Date.parse(end)]);
});

describe('thresholds', () => {
  /** The alerts that each state in turn raises. */
  function alertsFor(...states: Spend[]) {
    const earlier: ThresholdAlert[] = [];
    return states.map((state) => {
      const due = dueThresholds(state, earlier);
      earlier.push(...due.map((percent) => ({ ...state, kind: 'threshold' as const, at: 0, percent, forecast: null })));
      return due;
    });
  }

  it('are each told once, also where spend falls and rises again', () => {
    const states = [499.99, 500, 400, 700, 1_200, 5_000].map((usd) => spent(usd));
    expect(alertsFor(...states)).toEqual([[], [50], [], [], [80, 100], []]);
  });

  it('are reached by a sum that rounding leaves a hair short', () => {
    expect(alertsFor(spent(0.7 + 0.1, { monthlyUsd: 0.8 }))).toEqual([[50, 80, 100]]);
  });

  it('of a raised budget are told only beyond the spend already reported', () => {
    const raised = [1_010, 1_200, 1_500].map((usd) => spent(usd, { monthlyUsd: 1_500 }));
    expect(alertsFor(spent(1_010), ...raised, spent(1_500))).toEqual([[50, 80, 100], [], [80], [100], []]);
  });

  it('of a lowered budget are told unless they were before', () => {
    expect(alertsFor(spent(510), spent(650, { monthlyUsd: 600 }))).toEqual([[50], [80, 100]]);
  });

  it('tell once more when a spent budget becomes a cap, but not when it stops being one', () => {
    expect(alertsFor(spent(1_000), spent(1_000, { cap: true }), spent(1_000))).toEqual([[50, 80, 100], [100], []]);
  });
});

describe('the forecast', () => {
  const budgets = new Budgets(new Map([[accountOf(budget), budget]]));
  const forecast = (time: string, firstDay: string, days: Record<string, number>, spend: Spend) => {
    const lines = Object.entries(days).map(([day, total]) => ({ repository: 'a', day, amounts: { total } }));
    return forecaster(budgets, lines, { now: Date.parse(time), firstDay })(spend);
  };

  it("early in a month rests on the last month's days, and counts an idle day as one", () => {
    const days = { '2026-03-30': 30, '2026-03-31': 40, '2026-04-01': 5 };
    const expected = { usd: 5 + 29.5 * 10, pessimisticUsd: 5 + 29.5 * 40, days: 7 };
    expect(forecast('2026-04-01T12:00Z', '2026-01-01', days, spent(5))).toEqual(expected);
  });

  it('does not take the days before the first task for idle ones', () => {
    const days = { '2026-04-20': 10, '2026-04-21': 50 };
    const expected = { usd: 60 + 9.5 * (60 / 1.5), pessimisticUsd: 60 + 9.5 * 50, days: 1 };
    expect(forecast('2026-04-21T12:00Z', '2026-04-20', days, spent(60))).toEqual(expected);
  });

  it('is unknown on the first day, and where nothing has a price', () => {
    expect(forecast('2026-04-21T12:00Z', '2026-04-21', { '2026-04-21': 5 }, spent(5))).toBeNull();
    expect(forecast('2026-04-21T12:00Z', '2026-01-01', {}, spent(0, { unpricedRequests: 3 }))).toBeNull();
  });
});

it.each([
  [spent(0, { unpricedRequests: 2 }), 'unknown', 'unknown', 'partly priced'],
  [spent(999), '$999.00', '99%', 'within'],
  [spent(1_200, { unpricedRequests: 2, cap: true }), 'at least $1,200', '120%', 'cap reached'],
])('words spend %# without taking unknown for zero, or nearly for all', (spend, ...words) => {
  const standing = { ...spend, forecast: null };
  expect([spentText(standing), shareText(standing), stateOf(standing)]).toEqual(words);
});

it('keeps a name from becoming a mention or a link in a chat', () => {
  expect(slackMessage('<!channel> & <https://a.example|b> @all [c](d)')).toEqual({
    text: '&lt;!channel&gt; &amp; &lt;https:\u200b//a.example|b&gt; @\u200ball [c]\u200b(d)',
    mrkdwn: false,
    parse: 'none',
    unfurl_links: false,
  });
});
