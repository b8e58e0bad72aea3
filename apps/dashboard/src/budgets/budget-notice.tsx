import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { hasReached } from '@economizer/budgets/spend';
import { scopeName, stateOf } from '@economizer/budgets/wording';
import { listBudgets } from '@economizer/contracts/api/budgets';
import { count } from '@economizer/format/figures';
import { Banner } from '../parts/card';
import { useRoute } from '../server/queries';

const namesShown = 3;

/** Names the budgets that are spent, or forecast to be. */
export function BudgetNotice(): ReactNode {
  const { budgets = [] } = useRoute(listBudgets, {}).data ?? {};
  const atRisk = budgets.filter((each) => hasReached(each) || stateOf(each) === 'forecast over');
  if (atRisk.length === 0) return null;
  const named = atRisk.slice(0, namesShown).map((each) => `${scopeName(each)} (${stateOf(each)})`);
  return (
    <Banner tone={atRisk.some((each) => hasReached(each)) ? 'bad' : 'warn'}>
      <Link to="/budgets">Budgets</Link> to look at: {named.join(', ')}
      {atRisk.length > namesShown && ` and ${count(atRisk.length - namesShown)} more`}.
    </Banner>
  );
}
