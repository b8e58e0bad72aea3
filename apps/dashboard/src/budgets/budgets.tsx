import type { ReactNode } from 'react';
import { describeBudget, forecastNote, pauseNote } from '@economizer/budgets/wording';
import { listBudgets } from '@economizer/contracts/api/budgets';
import { periodName } from '@economizer/format/time';
import { Page } from '../frame/page';
import { Banner, Card, Empty } from '../parts/card';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { AddBudget, BudgetActions } from './actions';
import { Alerts } from './alerts';
import { Standings } from './standings';

export function Budgets(): ReactNode {
  return (
    <Page title="Budgets" lead="Alerts go out at 50, 80 and 100%. Only a cap refuses runs." controls={<AddBudget />}>
      <Loaded query={useRoute(listBudgets, {})}>
        {({ month, budgets, eachPerson, paused }) => (
          <>
            {paused.length > 0 && <Banner tone="warn">{pauseNote(paused)}</Banner>}
            {budgets.length === 0 && !eachPerson && (
              <Empty title="No budget that you may see">An admin can add one.</Empty>
            )}
            {budgets.length > 0 && (
              <Card title={`${periodName(month)}, in UTC`} note={forecastNote}>
                <Standings label="Budgets" month={month} rows={budgets} hasActions />
              </Card>
            )}
            {eachPerson && (
              <Card
                title="Each person"
                note={`A ${describeBudget(eachPerson)}. Work with a workload, as in CI, is left out. ${budgets.length > 0 ? '' : forecastNote}`}
                controls={<BudgetActions budget={eachPerson} />}
              >
                <Standings label="People" month={month} rows={eachPerson.people} />
              </Card>
            )}
          </>
        )}
      </Loaded>
      <Alerts />
    </Page>
  );
}
