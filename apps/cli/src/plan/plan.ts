import { getPlan } from '@economizer/contracts/api/plan';
import type { Answer } from '@economizer/contracts/api/route';
import { dollars } from '@economizer/format/money';
import { describePlan, describeRepositories } from '@economizer/ledger/plan/wording';
import { connect } from '../server/connect';
import { checkRepo } from '../terminal/repo-option';
import { type JsonOption, report } from '../terminal/report';
import { renderSections } from '../terminal/sections';

export interface PlanOptions extends JsonOption {
  repo?: string;
}

export async function plan(options: PlanOptions): Promise<void> {
  await checkRepo(options);
  report(options, await connect().call(getPlan, { query: { repos: options.repo } }), renderPlan);
}

function renderPlan(plan: Answer<typeof getPlan>): string {
  if (plan.costUsd === 0) return "No tasks match. Send the agents' history with `economizer import`.";
  const note = '`economizer plan --repo REPOSITORY` gives the commands for one.';
  const repositories = plan.repositories.length > 1 ? [{ ...describeRepositories(plan.repositories), note }] : [];
  return `Spent so far: ${dollars(plan.costUsd)}\n\n${renderSections([...describePlan(plan), ...repositories])}`;
}
