import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Answer } from '@economizer/contracts/api/route';
import {
  exportTotals,
  type Filter,
  type Group,
  type Grouping,
  groupings,
  listTotals,
} from '@economizer/contracts/api/savings';
import { unknown } from '@economizer/format/figures';
import { groupName, noPullRequests, pullRequestNote } from '@economizer/ledger/reports/wording';
import { useAddress } from '../parts/address';
import { Card, Sentence } from '../parts/card';
import { Choice } from '../parts/filters';
import { Pager, type Paging, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { figureColumns } from './columns';
import { named } from './filter';
import { noPeriod } from './period';

const heads: Record<Grouping, string> = {
  ...named,
  repository: 'Repository',
  day: 'Day',
  month: 'Month',
  'pull-request': 'Merged pull request',
};

/** The grouping and the page that the address names. */
export function useGrouping(otherwise: Grouping): Paging & { by: Grouping } {
  const chosen = useAddress().get('by');
  return { by: groupings.find((each) => each === chosen) ?? otherwise, ...usePaging(10) };
}

/** A link to the same report for this group alone, where a filter can say that. */
function GroupName({ by, group }: { by: Grouping; group: Group }): ReactNode {
  const address = useAddress();
  const { key } = group;
  if (key === null) return unknown;
  if (by === 'repository' || by === 'pull-request') return key;
  const only = by === 'day' ? { ...noPeriod, from: key, to: key } : { ...(by === 'month' && noPeriod), [by]: key };
  return <Link to={address.with({ ...only, page: undefined })}>{groupName(group)}</Link>;
}

interface Props {
  grouping: ReturnType<typeof useGrouping>;
  children: ReactNode;
}

export function TotalsCard({ grouping: { by }, children, without }: Props & { without?: Grouping }): ReactNode {
  const options = groupings.flatMap((each) =>
    each === without ? [] : [[each, `By ${heads[each].toLowerCase()}`] as const],
  );
  return (
    <Card
      title="Totals"
      note={by === 'pull-request' && pullRequestNote}
      controls={<Choice label="Group by" name="by" options={options} otherwise={by} />}
    >
      {children}
    </Card>
  );
}

interface RowsProps {
  totals: Answer<typeof listTotals>;
  paging: Paging;
  csv: () => Promise<string>;
}

export function TotalsRows({ totals: { by, rows, total }, paging, csv }: RowsProps): ReactNode {
  return (
    <>
      <Table
        label="Totals"
        rows={rows}
        csv={{ name: `By ${by}`, csv }}
        columns={[
          { head: heads[by], kind: 'text', cell: (group) => <GroupName by={by} group={group} /> },
          ...figureColumns(rows),
        ]}
        empty={
          by === 'pull-request' &&
          total === 0 && (
            <p className="quiet">
              <Sentence text={noPullRequests} />
            </p>
          )
        }
      />
      <Pager {...paging} total={total} />
    </>
  );
}

export function Totals({ filter }: { filter: Filter }): ReactNode {
  const grouping = useGrouping('agent');
  const csv = (): Promise<string> => call(exportTotals, { query: { ...filter, by: grouping.by } });
  return (
    <TotalsCard grouping={grouping}>
      <Loaded query={useRoute(listTotals, { query: { ...filter, ...grouping } })}>
        {(totals) => <TotalsRows totals={totals} paging={grouping} csv={csv} />}
      </Loaded>
    </TotalsCard>
  );
}
