import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type Filter, type Measured, rankRepositories } from '@economizer/contracts/api/savings';
import { Page } from '../frame/page';
import { repositoryLink, useAddress } from '../parts/address';
import { Badge, Card, Empty } from '../parts/card';
import { Search } from '../parts/filters';
import { percent, range } from '@economizer/format/figures';
import { Pager, type Paging, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { figureColumns, labelled } from './columns';
import { Filters, useFilter } from './filter';

function MeasuredSaving({ of: { saving } }: { of: Measured }): ReactNode {
  if (!saving) return <span className="quiet">not yet known</span>;
  return (
    <>
      {percent(saving.estimate)} <span className="quiet">({range(saving, percent)})</span>
    </>
  );
}

export function Ranking({ filter, paging, paged }: { filter: Filter; paging: Paging; paged?: boolean }): ReactNode {
  return (
    <Loaded query={useRoute(rankRepositories, { query: { ...filter, ...paging } })}>
      {({ rows, total }) => (
        <>
          <Table
            label="Repositories"
            rows={rows}
            columns={[
              {
                head: 'Repository',
                kind: 'text',
                cell: ({ repo, fallback }) => (
                  <>
                    <Link to={repositoryLink(repo)}>{repo}</Link> {fallback && <Badge tone="bad">fell back</Badge>}
                  </>
                ),
              },
              ...figureColumns(rows),
              labelled('Saving', 'measured', ({ measured }: { measured: Measured }) => (
                <MeasuredSaving of={measured} />
              )),
            ]}
            empty={
              <Empty title="No repository matches">
                Widen the filters, or bring in past sessions with <code>economizer import</code>.
              </Empty>
            }
          />
          {paged && <Pager {...paging} total={total} />}
        </>
      )}
    </Loaded>
  );
}

export function Repositories(): ReactNode {
  const find = useAddress().get('find');
  // A pasted remote is reduced to its key by the server, which a star before its scheme would prevent.
  const filter = useFilter(find && (/[:@]/.test(find) ? find : `*${find}*`));
  const paging = usePaging(25);
  return (
    <Page title="Repositories" controls={<Filters />}>
      <Card title="Ranked by what can still be saved" controls={<Search label="Find a repository" name="find" />}>
        <Ranking filter={filter} paging={paging} paged />
      </Card>
    </Page>
  );
}
