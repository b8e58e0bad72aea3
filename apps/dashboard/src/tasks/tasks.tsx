import type { ReactNode } from 'react';
import { exportAllTasks } from '@economizer/contracts/api/conversations';
import { listTasks } from '@economizer/contracts/api/tasks';
import { count, scopeName } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
import { localTime } from '@economizer/format/time';
import { useNumber } from '../parts/address';
import { Card, Empty } from '../parts/card';
import { OlderPager } from '../parts/pager';
import { Table } from '../parts/table';
import { useRepo } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { armName, InterventionBadge, OutcomeBadge, shortId, TaskLink } from './marks';

export function Tasks(): ReactNode {
  const repo = useRepo();
  const page = useRoute(listTasks, { query: { repo, before: useNumber('before') } });
  return (
    <Card title="Tasks" note="The last recorded comes first. A task's timeline is for its own actor and for admins.">
      <Loaded query={page}>
        {({ tasks, next }) => (
          <>
            <Table
              label="Tasks"
              rows={tasks}
              csv={{ name: 'Tasks', csv: () => call(exportAllTasks, { query: { repos: repo, sort: 'time' } }) }}
              columns={[
                {
                  head: 'Task',
                  cell: ({ id, readable }) => (readable ? <TaskLink id={id} /> : <samp>{shortId(id)}</samp>),
                },
                { head: 'Started', cell: ({ startedAt }) => localTime(startedAt) },
                { head: 'Agent', cell: scopeName },
                { head: 'Arm', cell: ({ arm, source }) => armName(arm, source) },
                { head: 'Turns', kind: 'number', cell: ({ turnCount }) => count(turnCount) },
                { head: 'Failed calls', kind: 'number', cell: ({ failedCalls }) => count(failedCalls) },
                {
                  head: 'Cost',
                  kind: 'number',
                  cell: (row) => markedCost({ ...row, unpricedRequests: 0 }, shortDollars),
                },
                {
                  head: 'Outcome',
                  cell: ({ outcome, interventions }) => (
                    <span className="row">
                      <OutcomeBadge of={outcome} />
                      {interventions.map((each, index) => (
                        <InterventionBadge key={index} of={each} />
                      ))}
                    </span>
                  ),
                },
              ]}
              empty={
                <Empty title="No tasks here">
                  Start one with <code>economizer run</code>, or add past ones with <code>economizer import</code>.
                </Empty>
              }
            />
            <OlderPager next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
