import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { type ConversationReport, getConversation } from '@economizer/contracts/api/conversations';
import { decimal } from '@economizer/format/csv';
import { compact, count, scopeName, wholePercent } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
import { plural } from '@economizer/format/plural';
import { localTime } from '@economizer/format/time';
import { describeOrigin, describeSplit, turnName } from '@economizer/ledger/turns/wording';
import { Page } from '../frame/page';
import { repositoryLink } from '../parts/address';
import { Banner, Card, Facts, Stat } from '../parts/card';
import { PagedTable } from '../parts/table';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { useSession } from '../session/session';
import { OutcomeBadge, shortId, TaskLink } from '../tasks/marks';
import { ContextChart, ContextEvents } from './context-chart';

/** A task's own page shows commands, and is for viewers. */
function TaskName({ id }: { id: string }): ReactNode {
  return useSession().viewer ? <TaskLink id={id} /> : <samp>{shortId(id)}</samp>;
}

function Figures(report: ConversationReport): ReactNode {
  const { costUsd, tasks, turns, peakTokens, compactions, pauses, misses } = report;
  return (
    <div className="stats">
      <Stat label="Cost" value={costUsd === null ? null : markedCost(report, shortDollars)}>
        {plural(tasks.length, 'task')}, {plural(turns, 'turn')}
      </Stat>
      <Stat label="Largest context" value={`${compact(peakTokens)} tokens`}>
        {plural(compactions, 'compaction')}, {plural(pauses, 'pause')}
      </Stat>
      <Stat label="Cache misses" basis="computed" value={costUsd === null ? null : shortDollars(report.split.missUsd)}>
        {plural(misses, 'request')}
        {costUsd ? `, ${wholePercent(report.split.missUsd / costUsd)} of the cost` : ''}
      </Stat>
    </div>
  );
}

function DearestTurns(report: ConversationReport): ReactNode {
  return (
    <Card title="Why the dearest turns cost what they did" basis="computed" note={describeSplit(report)}>
      <ul className="entries">
        {report.dearest.map((turn, place) => (
          <li key={place}>
            <div>
              <p>
                <strong>
                  {turnName(turn)}: {shortDollars(turn.costUsd)}
                </strong>{' '}
                <span className="quiet">
                  {turn.at !== null && `${localTime(turn.at)}, `}on {turn.model}, in task
                </span>{' '}
                <TaskName id={turn.task} />
              </p>
              {turn.reasons.map((reason) => (
                <p key={reason}>{reason}</p>
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Tasks({ tasks }: Pick<ConversationReport, 'tasks'>): ReactNode {
  return (
    <Card title="Tasks">
      <PagedTable
        label="Tasks"
        rows={tasks}
        pageSize={25}
        columns={[
          { head: 'Task', cell: ({ id }) => <TaskName id={id} />, value: ({ id }) => id },
          { head: 'Started', cell: ({ at }) => localTime(at ?? undefined) },
          { head: 'Outcome', cell: ({ outcome }) => <OutcomeBadge of={outcome} /> },
          { head: 'Turns', kind: 'number', cell: ({ turns }) => count(turns) },
          {
            head: 'Cost',
            kind: 'number',
            cell: (task) => markedCost(task, shortDollars),
            value: ({ costUsd }) => decimal(costUsd),
          },
        ]}
      />
    </Card>
  );
}

function About(report: ConversationReport): ReactNode {
  const { agentVersion, models, actor, name = actor, conversation } = report;
  return (
    <Card title="About">
      <Facts
        of={{
          Arm: describeOrigin(report),
          Agent: scopeName(report),
          Version: agentVersion,
          Model: models.join(', '),
          Actor: name,
          "The agent's id": <samp>{conversation}</samp>,
        }}
      />
    </Card>
  );
}

export function Conversation(): ReactNode {
  const { id = '' } = useParams();
  const { viewer } = useSession();
  const found = useRoute(getConversation, { params: { id } });
  const { repo, tasks = [] } = found.data ?? {};
  const lead = repo && viewer ? <Link to={repositoryLink(repo)}>{repo}</Link> : repo;
  return (
    <Page title={`Conversation ${shortId(tasks[0]?.id ?? id)}`} lead={lead}>
      <Loaded query={found}>
        {(report) => (
          <>
            {report.notes.length > 0 && <Banner tone="info">{report.notes.join(' ')}</Banner>}
            <Figures {...report} />
            {report.context.length > 0 && <ContextChart points={report.context} />}
            {report.dearest.length > 0 && <DearestTurns {...report} />}
            <ContextEvents points={report.context} />
            <About {...report} />
            <Tasks tasks={report.tasks} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
