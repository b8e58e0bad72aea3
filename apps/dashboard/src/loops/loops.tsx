import type { ReactNode } from 'react';
import { type GuardedTask, listBudgets, listInterventions, type LoopScope } from '@economizer/contracts/api/loops';
import { plural } from '@economizer/format/plural';
import { count, decimal, scopeName } from '@economizer/format/figures';
import { localTime } from '@economizer/format/time';
import { allPages } from '@economizer/network/pages';
import { Chart } from '../charts/chart';
import { Card, Empty, Facts, Sentence } from '../parts/card';
import { LeverNotice } from '../parts/delivery';
import { Pager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { useRepo } from '../repository/repository';
import { ScopeChoice, useScope } from '../repository/scope';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { InterventionBadge, OutcomeBadge, TaskLink } from '../tasks/marks';

const mostBars = 80;

function Distribution({ scope: { turns, turnBudget, guard } }: { scope: LoopScope }): ReactNode {
  const limits = Object.entries({ budget: turnBudget, backstop: guard?.backstop?.turns }).flatMap(([label, at]) =>
    at ? { label, at: Math.round(at) } : [],
  );
  const longest = Math.max(turns.at(-1)?.turns ?? 0, ...limits.map(({ at }) => at)) * 1.08;
  const width = Math.max(1, Math.ceil(longest / mostBars));
  const bars = Array.from({ length: Math.floor(longest / width) + 1 }, (_, index) => ({
    from: index * width,
    successes: 0,
    failures: 0,
  }));
  for (const each of turns) {
    const bar = bars[Math.floor(each.turns / width)];
    if (!bar) continue;
    bar.successes += each.successes;
    bar.failures += each.failures;
  }
  return (
    <Chart
      label="Tasks by their number of turns"
      shape="bars"
      points={bars}
      x={({ from }) => from}
      xTitle={(from) => (width > 1 ? `${from} to ${Number(from) + width - 1} turns` : `${from} turns`)}
      series={[
        { name: 'Tasks that succeeded', colour: 'main', value: ({ successes }) => successes },
        { name: 'Tasks that failed', colour: 'bad', value: ({ failures }) => failures },
      ]}
      marks={limits.map(({ label, at }) => ({ label, x: at - (at % width) }))}
      format={count}
      yTick={count}
      wholeNumbers
    />
  );
}

function Budget({ scopes }: { scopes: LoopScope[] }): ReactNode {
  const scope = useScope(scopes);
  if (!scope) {
    return (
      <Card title="Turns">
        <Empty title="No finished tasks yet">
          A budget comes from successful runs. <code>economizer import</code> adds past ones.
        </Empty>
      </Card>
    );
  }
  const { turnBudget, guard, successes, failures } = scope;
  const none = scope.lever === 'off' ? 'none' : 'none yet';
  return (
    <Card
      title={`Turns of ${scopeName(scope)}`}
      note="Passing the budget never stops a run. Past the backstop, a run that keeps repeating a failure is ended."
      controls={<ScopeChoice scopes={scopes} />}
    >
      <LeverNotice mode={scope.lever} notice={scope.notice} />
      <Facts
        of={{
          'Turn budget': turnBudget === null ? none : `${decimal(turnBudget)} turns`,
          Backstop: guard?.backstop ? `${decimal(guard.backstop.turns)} turns` : none,
          'Learned from': `${plural(successes, 'success', 'successes')}, ${plural(failures, 'failure')}`,
          'Ends a loop by': guard && (guard.ending === 'stop' ? 'stopping the run' : 'telling the person'),
          'Decided by': guard && (guard.judge ? 'rules and a model' : 'rules alone'),
        }}
      />
      <Distribution scope={scope} />
    </Card>
  );
}

async function allInterventions(repo: string): Promise<GuardedTask[]> {
  const { rows } = await allPages(200, async (paging) => {
    const { total, tasks } = await call(listInterventions, { query: { repo, ...paging } });
    return { total, rows: tasks };
  });
  return rows;
}

function Interventions({ repo }: { repo: string }): ReactNode {
  const paging = usePaging(15);
  return (
    <Card title="Interventions" note="Where the loop guard acted, or would have. The newest come first.">
      <Loaded query={useRoute(listInterventions, { query: { repo, ...paging } })}>
        {({ tasks, total }) => (
          <>
            <Table
              label="Interventions"
              rows={tasks}
              allRows={() => allInterventions(repo)}
              columns={[
                { head: 'Task', cell: ({ task }) => <TaskLink id={task} /> },
                { head: 'Started', cell: ({ startedAt }) => localTime(startedAt) },
                {
                  head: 'What the guard did',
                  kind: 'text',
                  cell: ({ interventions }) =>
                    interventions.map((each, index) => (
                      <p key={index}>
                        <InterventionBadge of={each} /> at turn {each.turn + 1}.{' '}
                        <span className="quiet">
                          <Sentence text={each.reason} />
                        </span>
                      </p>
                    )),
                },
                { head: 'Turns', kind: 'number', cell: ({ turns }) => count(turns) },
                { head: 'Outcome', cell: ({ outcome }) => <OutcomeBadge of={outcome} /> },
              ]}
              empty={
                <Empty title="None so far">
                  The guard watches live tasks, and steps in when a failure keeps repeating.
                </Empty>
              }
            />
            <Pager {...paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Loops(): ReactNode {
  const repo = useRepo();
  return (
    <>
      <Loaded query={useRoute(listBudgets, { query: { repo } })}>{({ scopes }) => <Budget scopes={scopes} />}</Loaded>
      <Interventions repo={repo} />
    </>
  );
}
