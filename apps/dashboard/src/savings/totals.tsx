import { type ReactNode, use } from 'react';
import { describeDashboard } from '@economizer/contracts/api/dashboard';
import { exportTotals, type Filter, type Grouping, listTotals } from '@economizer/contracts/api/savings';
import { Notify } from '../frame/notices';
import { useAddress } from '../parts/address';
import { Card } from '../parts/card';
import { Choice } from '../parts/filters';
import { unknown } from '@economizer/format/figures';
import { Pager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { figureColumns } from './columns';

const heads = { agent: 'Agent', team: 'Team', model: 'Model', month: 'Month' };
const groupings = Object.keys(heads) as (keyof typeof heads)[];

async function download(filter: Filter, by: Grouping): Promise<void> {
  const [csv, { synthetic }] = await Promise.all([
    call(exportTotals, { query: { ...filter, by } }),
    call(describeDashboard, {}),
  ]);
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  const name = `economizer-${synthetic ? 'synthetic-' : ''}by-${by}.csv`;
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function Totals({ filter }: { filter: Filter }): ReactNode {
  const notify = use(Notify);
  const chosen = useAddress().get('by');
  const by = groupings.find((each) => each === chosen) ?? 'agent';
  const paging = usePaging(10);
  const save = (): void =>
    void download(filter, by).catch((error: unknown) => notify({ text: (error as Error).message, failed: true }));
  const controls = (
    <>
      <Choice label="Group by" name="by" options={groupings.map((each) => [each, `By ${each}`])} />
      <button onClick={save}>Download CSV</button>
    </>
  );
  return (
    <Card title="Totals" controls={controls}>
      <Loaded query={useRoute(listTotals, { query: { ...filter, ...paging, by } })}>
        {({ rows, total }) => (
          <>
            <Table
              label="Totals"
              rows={rows}
              columns={[{ head: heads[by], kind: 'text', cell: ({ key }) => key ?? unknown }, ...figureColumns(rows)]}
            />
            <Pager {...paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
