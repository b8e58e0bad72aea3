import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import type { Answer } from '@economizer/contracts/api/route';
import { getTaskCost } from '@economizer/contracts/api/savings';
import { getTask, voidTask } from '@economizer/contracts/api/tasks';
import { plural } from '@economizer/format/plural';
import { count, scopeName } from '@economizer/format/figures';
import { shortDollars } from '@economizer/format/money';
import { duration, localTime } from '@economizer/format/time';
import { titleOf } from '@economizer/levers/catalog';
import { describeValue } from '@economizer/levers/registry';
import { Page } from '../frame/page';
import { Action } from '../parts/action';
import { repositoryLink } from '../parts/address';
import { Card, Facts } from '../parts/card';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { armName, InterventionBadge, OutcomeBadge, shortId } from './marks';
import { Timeline } from './timeline';

type Props = Answer<typeof getTask> & { cost: Answer<typeof getTaskCost> };

const endings = {
  completed: 'by itself',
  stopped: 'stopped by the loop guard',
  interrupted: 'interrupted',
  error: 'with an error',
  abandoned: 'unknown: its end never arrived',
};

function Void({ repo, task: { id } }: Props): ReactNode {
  const navigate = useNavigate();
  const run = async (): Promise<unknown> => {
    const answer = await call(voidTask, { params: { id } });
    await navigate(repositoryLink(repo, 'tasks'));
    return answer;
  };
  return (
    <Action label="Void" repos={repo} tone="danger" question="Void this task?" run={run} done="The task is void.">
      <p>It leaves every figure, and the repository is learned again without it. This cannot be undone.</p>
    </Action>
  );
}

function Summary(props: Props): ReactNode {
  const { task, cost } = props;
  const { startedAt, endedAt } = task;
  return (
    <Card title="Summary" note={cost.notes.join(' ') || undefined} controls={<Void {...props} />}>
      <Facts
        of={{
          Outcome: <OutcomeBadge of={task.outcome} />,
          Cost: shortDollars(cost.costUsd),
          Turns: count(task.turnCount),
          'Failed calls': count(task.steps.filter(({ status }) => status !== 'ok').length),
          Started: localTime(startedAt),
          Took: startedAt !== undefined && endedAt !== undefined && duration(Math.max(0, endedAt - startedAt)),
          Ended: endings[task.ending],
          Agent: scopeName(task),
          Model: [...new Set(task.turns.map(({ model }) => model))].join(', '),
          Actor: task.actor.id,
          Environment: task.environment,
          Conversation: <Link to={`/conversations/${task.id}`}>Its context and dearest turns</Link>,
        }}
      />
    </Card>
  );
}

function appliedValue(lever: string, { set, otherwise }: { set: string; otherwise?: string }): string {
  const instead =
    otherwise && (set === otherwise ? ', as by default' : `, instead of ${describeValue(lever, otherwise)}`);
  return describeValue(lever, set) + (instead ?? '');
}

function Applied({ repo, task: { assignment, source, interventions }, cost }: Props): ReactNode {
  const { skills = [], maskedTools = [], injectedTokens, values = {} } = assignment?.applied ?? {};
  const nothing = assignment
    ? assignment.arm === 'control' && "Nothing: the task was drawn for the control group, and ran the agent's defaults."
    : `Nothing: the task ${{ import: 'was imported', telemetry: 'is known only from telemetry', live: 'began with no policy' }[source]}, and joins no arm.`;
  return (
    <Card title="What Economizer did" note={nothing}>
      <Facts
        of={{
          Arm: assignment && armName(assignment.arm, source),
          'Policy version': assignment && <samp>{assignment.policyVersion.slice(0, 8)}</samp>,
          Skills: skills.length > 0 && (
            <span className="row">
              {skills.map((id) => (
                <Link key={id} to={repositoryLink(repo, `skills/${encodeURIComponent(id)}`)}>
                  <samp>{shortId(id)}</samp>
                </Link>
              ))}
            </span>
          ),
          'Text added': injectedTokens && plural(injectedTokens, 'token'),
          ...Object.fromEntries(
            Object.entries(values).map(([lever, value]) => [titleOf(lever), appliedValue(lever, value)]),
          ),
          Trials: assignment?.trials.map(({ lever, arm }) => `${lever} ${arm}`).join(', '),
          'Loop guard': interventions.length > 0 && (
            <span className="row">
              {interventions.map((each, index) => (
                <InterventionBadge key={index} of={each} />
              ))}
            </span>
          ),
          'Own model calls': cost.ownCalls.map(({ purpose, usd }) => `${purpose}: ${shortDollars(usd)}`).join(', '),
        }}
      />
      {maskedTools.length > 0 && <Facts of={{ 'Masked tools': maskedTools.join(', ') }} />}
    </Card>
  );
}

export function Task(): ReactNode {
  const { id = '' } = useParams();
  const found = useRoute(getTask, { params: { id } });
  const priced = useRoute(getTaskCost, { params: { id } });
  const lead = found.data && <Link to={repositoryLink(found.data.repo, 'tasks')}>{found.data.repo}</Link>;
  return (
    <Page title={`Task ${shortId(id)}`} lead={lead}>
      <Loaded query={found}>
        {(detail) => (
          <Loaded query={priced}>
            {(cost) => (
              <>
                <div className="columns">
                  <Summary {...detail} cost={cost} />
                  <Applied {...detail} cost={cost} />
                </div>
                <Timeline task={detail.task} costs={cost.turnsUsd} />
              </>
            )}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
