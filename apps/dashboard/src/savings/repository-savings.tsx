import type { ReactNode } from 'react';
import { getRepositorySavings, getSavings, liftFallback } from '@economizer/contracts/api/savings';
import { count } from '@economizer/format/figures';
import { axisDollars, shortDollars } from '@economizer/format/money';
import { Chart } from '../charts/chart';
import { Action } from '../parts/action';
import { Banner, Card, Empty } from '../parts/card';
import { useRepo } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { Levers, Spending } from './amounts';
import { Headline } from './headline';
import { LeverCards } from './lever-cards';
import { FirstSteps } from './overview';
import { SpendChart } from './spend-chart';

function Curve({ repo, priced }: { repo: string; priced: boolean }): ReactNode {
  return (
    <Card title="Cumulative saving" basis="computed" note="Over its tasks, net of our own text and model calls.">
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
          ) : priced ? (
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
  return (
    <Loaded query={useRoute(getSavings, { query: { repos: repo } })}>
      {(summary) =>
        summary.tasks === 0 ? (
          <FirstSteps />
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
              <Curve repo={repo} priced={summary.costUsd !== null} />
              <Spending summary={summary} />
            </div>
            <Levers summary={summary} />
            <SpendChart filter={{ repos: repo }} />
            <LeverCards repo={repo} />
          </>
        )
      }
    </Loaded>
  );
}
