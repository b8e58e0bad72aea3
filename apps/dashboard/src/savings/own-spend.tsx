import type { ReactNode } from 'react';
import { exportOwnTotals, listOwnTotals } from '@economizer/contracts/api/savings';
import { isEmpty } from '@economizer/ledger/reports/known';
import { Page } from '../frame/page';
import { Empty } from '../parts/card';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { useSession } from '../session/session';
import { Filters, useFilter } from './filter';
import { NetSavingStat, SpendStat } from './headline';
import { TotalsCard, TotalsRows, useGrouping } from './totals';

export function OwnSpend(): ReactNode {
  const { actor, ...filter } = useFilter();
  const grouping = useGrouping('repository');
  const csv = (): Promise<string> => call(exportOwnTotals, { query: { ...filter, by: grouping.by } });
  const lead = `What your own tasks cost. ${useSession().viewer ? '' : 'For the other reports, ask an admin for the role viewer.'}`;
  return (
    <Page title="My spend" lead={lead} controls={<Filters offered={[]} />}>
      <Loaded query={useRoute(listOwnTotals, { query: { ...filter, ...grouping } })}>
        {(own) =>
          isEmpty(own.all) && own.total === 0 ? (
            <Empty title="None of your tasks match">
              Tasks are yours once you have run <code>economizer login</code> on your machine.
            </Empty>
          ) : (
            <>
              <div className="stats">
                <SpendStat figures={own.all} />
                <NetSavingStat figures={own.all} />
              </div>
              <TotalsCard grouping={grouping} without="actor">
                <TotalsRows totals={own} paging={grouping} csv={csv} />
              </TotalsCard>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
