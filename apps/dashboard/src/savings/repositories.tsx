import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { exportRanking, type Filter, type Measured, rankRepositories } from '@economizer/contracts/api/savings';
import { Page } from '../frame/page';
import { useAddress, useRepositoryLink } from '../parts/address';
import { Badge, Card, Empty } from '../parts/card';
import { Search } from '../parts/filters';
import { percent, range } from '@economizer/format/figures';
import { Pager, type Paging, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { figureColumns, labelled } from './columns';
import { isInconclusive } from './evidence';
import { Filters, useFilter } from './filter';

function MeasuredSaving({ of: { saving } }: { of: Measured }): ReactNode {
  if (!saving) return <span className="quiet">not yet known</span>;
  if (isInconclusive(saving)) return <span className="quiet">inconclusive ({range(saving, percent)})</span>;
  return (
    <>
      {percent(saving.estimate)} <span className="quiet">({range(saving, percent)})</span>
    </>
  );
}

export function Ranking({ filter, paging, paged }: { filter: Filter; paging: Paging; paged?: boolean }): ReactNode {
  const repositoryLink = useRepositoryLink();
  const csv = (): Promise<string> => call(exportRanking, { query: filter });
  return (
    <Loaded query={useRoute(rankRepositories, { query: { ...filter, ...paging } })}>
      {({ rows, total }) => (
        <>
          <Table
            label="Repositories"
            rows={rows}
            csv={{ name: 'Repositories', csv }}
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
