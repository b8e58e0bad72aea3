import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { getSavings } from '@economizer/contracts/api/savings';
import { plural } from '@economizer/format/plural';
import { isEmpty } from '@economizer/ledger/reports/known';
import { BudgetNotice } from '../budgets/budget-notice';
import { Page } from '../frame/page';
import { useAddress, useRepositoryLink } from '../parts/address';
import { Banner, Card } from '../parts/card';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { SwitchNotice } from '../settings/switch-notice';
import { Levers, Misses, Spending } from './amounts';
import { Filters, NothingSpent, useFilter } from './filter';
import { Headline } from './headline';
import { Ranking } from './repositories';
import { SpendChart } from './spend-chart';
import { Totals } from './totals';

const fallbacksShown = 5;

export function Overview(): ReactNode {
  const filter = useFilter();
  const summary = useRoute(getSavings, { query: filter });
  const all = `/repositories${useAddress().with({ by: undefined, page: undefined })}`;
  const repositoryLink = useRepositoryLink();
  return (
    <Page title="Overview" lead="What coding agents cost, and what the policies saved." controls={<Filters />}>
      <SwitchNotice />
      <BudgetNotice />
      <Loaded query={summary}>
        {(data) => {
          if (isEmpty(data)) return <NothingSpent filter={filter} />;
          return (
            <>
              {data.fallbacks.slice(0, fallbacksShown).map(({ repo, reason }) => (
                <Banner key={repo} tone="bad">
                  <Link to={repositoryLink(repo)}>{repo}</Link> fell back to the agent&apos;s defaults. {reason}
                </Banner>
              ))}
              <Headline summary={data} />
              <div className="columns wide-first">
                <SpendChart filter={filter} />
                <Spending summary={data} />
              </div>
              <Card
                title="Repositories, by what can still be saved"
                controls={<Link to={all}>See {plural(data.repositories, 'repository', 'repositories')}</Link>}
              >
                <Ranking filter={filter} paging={{ offset: 0, limit: 8 }} />
              </Card>
              <Levers summary={data} />
              <Misses filter={filter} summary={data} />
              <Totals filter={filter} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
