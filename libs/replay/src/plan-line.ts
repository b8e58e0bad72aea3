import type { Digest } from '@economizer/contracts/digest';
import { dayOf } from '@economizer/format/day';
import { breakDown, type Context } from '@economizer/ledger/books/breakdown';
import { causeOfMiss } from '@economizer/ledger/books/misses';
import { dearTiersOf } from '@economizer/ledger/books/tiers';
import type { PlanLine } from '@economizer/ledger/plan/plan';
import type { Amounts, Measure } from '@economizer/ledger/reports/lines';
import { billOf, type Pricing, ratesOf, savedUsd, timeOf } from '@economizer/pricing/prices';
import { dollarsAt } from '@economizer/pricing/rates';
import type { History } from '@economizer/simulation/history';
import type { TaskEffect } from './task';

/** A replayed task in the ledger's accounts, so that the plan and the misses are worked out as they are live. */
export function planLineOf(
  repository: string,
  task: Digest,
  { lean, byDefaults, advice }: TaskEffect,
  before: { history: History; context: Context | undefined; pricing: Pricing },
): { line: PlanLine; context: Context | undefined } {
  const { history, pricing } = before;
  const bill = billOf(task.turns, pricing);
  const amounts: Amounts = { total: bill.usd, requests: task.turns.length, unpricedRequests: bill.unpriced };
  const add = (measure: Measure, usd: number): void => {
    if (usd !== 0) amounts[measure] = (amounts[measure] ?? 0) + usd;
  };
  for (const [kind, byLever] of [
    ['potential', lean.byLever],
    ['pessimistic', lean.pessimisticByLever],
    ['defaults', byDefaults.byLever],
    ['pessimisticDefaults', byDefaults.pessimisticByLever],
  ] as const) {
    for (const [lever, usd] of Object.entries(byLever)) add(`${kind}:${lever}`, usd);
  }
  for (const { text, usd } of advice) add(`advice:${text}`, usd);
  for (const { tier, dearer, standard } of dearTiersOf(task)) add(`tier:${tier}`, savedUsd(dearer, standard, pricing));
  const context = breakDown(task.turns, before.context, (turn, part, usage) => {
    const rates = part === 'cacheMisses' && ratesOf(turn, pricing);
    if (rates) add(`miss:${causeOfMiss(task, turn, history)}:none`, dollarsAt(rates, usage));
  });
  const at = timeOf(task);
  return { line: { repository, day: at === undefined ? null : dayOf(at), agent: task.agent, amounts }, context };
}
