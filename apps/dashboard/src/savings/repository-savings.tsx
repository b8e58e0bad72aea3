import type { ReactNode } from 'react';
import { getRepositorySavings, getSavings, liftFallback } from '@economizer/contracts/api/savings';
import { count } from '@economizer/format/figures';
import { axisDollars, shortDollars } from '@economizer/format/money';
import { basisOf, describeEstimated } from '@economizer/ledger/reports/estimated';
import { isEmpty } from '@economizer/ledger/reports/known';
import { Chart } from '../charts/chart';
import { Action } from '../parts/action';
import { Banner, Card, Empty } from '../parts/card';
import { useRepo } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { Levers, Misses, Spending } from './amounts';
import { Filters, NothingSpent, useFilter } from './filter';
import { Headline } from './headline';
import { LeverCards } from './lever-cards';
import { SpendChart } from './spend-chart';
import { Totals } from './totals';

/** No filter applies to it. */
function Curve({ repo }: { repo: string }): ReactNode {
  const summary = useRoute(getSavings, { query: { repos: repo } }).data;
  const estimated = summary?.computed.estimated ?? { usd: 0, pessimisticUsd: 0 };
  const note = `Over all its tasks, net of our own text and model calls${estimated.usd === 0 ? '' : `; ${describeEstimated(estimated)}`}.`;
  return (
    <Card title="Cumulative saving" basis={basisOf(estimated)} note={note}>
      <Loaded query={useRoute(getRepositorySavings, { query: { repo } })}>
        {({ curve }) =>
          curve.some(({ savedUsd }) => savedUsd !== 0) ? (
            <Chart
              label="Cumulative saving over tasks"
              shape="area"
              points={[{ tasks: 0, savedUsd: 0 }, ...curve]}
              x={({ tasks }) => tasks}
              xTick={(tasks) => count(Number(tasks))}
              xTitle={(tasks) => `After ${count(Number(tasks))} tasks`}
              series={[{ name: 'Net saving, by number of tasks', colour: 'main', value: ({ savedUsd }) => savedUsd }]}
              format={shortDollars}
              yTick={axisDollars}
            />
          ) : summary?.costUsd !== null ? (
            <Empty title="No lever has been applied yet">
              Imported history teaches the policy but saves nothing. Run a task with <code>economizer run</code>.
            </Empty>
          ) : (
            <Empty title="Unknown">None of these requests has a price.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

export function RepositorySavings(): ReactNode {
  const repo = useRepo();
  const filter = useFilter(repo);
  return (
    <>
      <div className="row end">
        <Filters repos={repo} />
      </div>
      <Loaded query={useRoute(getSavings, { query: filter })}>
        {(summary) =>
          isEmpty(summary) ? (
            <NothingSpent filter={filter} />
          ) : (
            <>
              {summary.fallbacks.map(({ reason }) => (
                <Banner key={reason} tone="bad">
                  This repository fell back to the agent&apos;s defaults. {reason}{' '}
                  <Action
                    label="Serve the policy again"
                    run={() => call(liftFallback, { body: { repo } })}
                    done="The policy is served again."
                  />
                </Banner>
              ))}
              <Headline summary={summary} />
              <div className="columns wide-first">
                <Curve repo={repo} />
                <Spending summary={summary} />
              </div>
              <Levers summary={summary} />
              <Misses filter={filter} summary={summary} />
              <SpendChart filter={filter} />
              <Totals filter={filter} />
              <LeverCards repo={repo} summary={summary} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
