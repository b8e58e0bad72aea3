import { Controller, Inject } from '@nestjs/common';
import { accountOf } from '@economizer/budgets/accounts';
import { monthOf } from '@economizer/budgets/month';
import { hasReached, type Spend, unspent } from '@economizer/budgets/spend';
import { maySeeBudget } from '@economizer/budgets/visibility';
import { capReason, scopeName } from '@economizer/budgets/wording';
import {
  checkCap,
  listBudgets,
  type NamedStanding,
  removeBudget,
  scrapeSpend,
  setBudget,
} from '@economizer/contracts/api/budgets';
import type { Answer } from '@economizer/contracts/api/route';
import { type Budget, eachPerson } from '@economizer/contracts/budgets';
import { overlapping } from '@economizer/contracts/repository';
import { plural } from '@economizer/format/plural';
import { Organisation } from '@economizer/runtime/organisation';
import { Names } from '../access/people/names';
import { seesOtherActors } from '../access/people/visibility';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { spendMetrics } from './spend-metrics';
import { type Snapshot, Spending } from './spending';

const maxBudgets = 2_000;

/** The spend of those who have no budget of their own, highest first. */
function peopleIn({ accounts, budgets }: Snapshot): Spend[] {
  const people = [...accounts.values()].filter(({ actor }) => actor && budgets.ofPerson(actor));
  return people.sort((a, b) => b.spentUsd - a.spentUsd);
}

/** What an admin may not expect of a budget that they have just set. */
function noticeOn(budget: Budget, snapshot: Snapshot): string | undefined {
  const effect = budget.cap ? ', so new headless runs are refused from now on.' : '.';
  if (budget.actor === eachPerson) {
    const { length } = peopleIn(snapshot).filter((spend) => hasReached(spend));
    return length > 0 ? `${plural(length, 'person has', 'people have')} spent it already${effect}` : undefined;
  }
  const spend = snapshot.accounts.get(accountOf(budget));
  if (spend) return hasReached(spend) ? `It is spent already${effect}` : undefined;
  return accountOf(budget) === accountOf({}) ? undefined : 'It covers no spend so far this month: check the name.';
}

@Controller()
export class BudgetsController {
  constructor(
    @Inject(Spending) private readonly spending: Spending,
    @Inject(Names) private readonly names: Names,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(scrapeSpend)
  async metrics(@Called() { grant }: Call<typeof scrapeSpend>): Promise<string> {
    if (!grant.repos.includes('*')) throw new Problem(403, 'This needs a token for all repositories.');
    return spendMetrics(await this.spending.current());
  }

  @Serves(listBudgets)
  async list(@Called() { grant }: Call<typeof listBudgets>): Promise<Answer<typeof listBudgets>> {
    const snapshot = await this.spending.current();
    const { budgets, accounts } = snapshot;
    const { perPerson } = budgets;
    const seesOthers = seesOtherActors(grant, this.organisation);
    const set = [...budgets.byAccount.values()]
      .filter((budget) => budget !== perPerson && maySeeBudget(grant, budget, seesOthers))
      .map((budget) => accounts.get(accountOf(budget)) ?? unspent(budget))
      .sort((a, b) => b.spentUsd - a.spentUsd);
    const people = peopleIn(snapshot).filter((spend) => maySeeBudget(grant, spend, seesOthers));
    return {
      month: monthOf(snapshot.at),
      budgets: await this.standings(snapshot, set),
      eachPerson: perPerson ? { ...perPerson, people: await this.standings(snapshot, people) } : null,
      paused: overlapping(this.organisation.state.paused, grant.repos),
    };
  }

  @Serves(setBudget, { selfAudited: true })
  async set(@Called() { grant, body }: Call<typeof setBudget>): Promise<Answer<typeof setBudget>> {
    // It may have been set a moment ago through another replica.
    await this.organisation.refresh();
    const { budgets } = this.organisation.state;
    const old = budgets.get(accountOf(body));
    if (!old && budgets.size >= maxBudgets)
      throw new Problem(409, `There can be at most ${maxBudgets} budgets. Remove one first.`);
    const budget = { ...body, repos: body.repos === '*' ? undefined : body.repos, cap: body.cap ?? old?.cap ?? false };
    await this.organisation.append({ type: 'budget-set', budget }, grant.actor);
    return { ...budget, notice: noticeOn(budget, await this.spending.current()) };
  }

  @Serves(removeBudget, { selfAudited: true })
  async remove(@Called() { grant, body: scope }: Call<typeof removeBudget>): Promise<Answer<typeof removeBudget>> {
    await this.organisation.refresh();
    const budget = this.organisation.state.budgets.get(accountOf(scope));
    if (!budget) throw new Problem(404, `There is no budget for ${scopeName(scope)}.`);
    await this.organisation.append({ type: 'budget-removed', scope }, grant.actor);
    return budget;
  }

  /** The kill switch ends all that Economizer does to agents, refusals included. */
  @Serves(checkCap, { unlimited: true, lenient: true })
  cap(@Called() { grant, query: { repo, workload } }: Call<typeof checkCap>): Answer<typeof checkCap> {
    const cap = this.spending.reachedCap({ repository: repo, workload, team: grant.team, actor: grant.actor });
    return { reached: cap && !this.organisation.isPaused(repo) ? capReason(cap, Date.now()) : null };
  }

  private async standings(snapshot: Snapshot, spends: readonly Spend[]): Promise<NamedStanding[]> {
    const names = await this.names.of(spends.flatMap(({ actor }) => actor ?? []));
    const standings = await this.spending.withForecasts(snapshot, spends);
    return standings.map((standing) => ({ ...standing, name: names.get(standing.actor ?? '') }));
  }
}
