import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { explainSkill, type SkillDetail } from '@economizer/contracts/api/skills';
import { plural } from '@economizer/format/plural';
import { count, wholePercent } from '@economizer/format/figures';
import { localTime } from '@economizer/format/time';
import { allPages } from '@economizer/network/pages';
import { Badge, Card, Empty, Facts, Sentence } from '../parts/card';
import { Pager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { useRepo } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { TaskLink } from '../tasks/marks';
import { Decisions, Holds, Status, statuses, Withheld } from './decisions';

function Evidence({ skill }: { skill: SkillDetail }): ReactNode {
  return (
    <>
      <Card title="Latest evidence" note="Commands and tasks are shown to admins, and to the task's own actor.">
        <Table
          label="Latest evidence"
          rows={skill.evidence}
          columns={[
            {
              head: 'Verdict',
              cell: ({ verdict }) => <Badge tone={verdict === 'confirmed' ? 'good' : 'bad'}>{verdict}</Badge>,
            },
            { head: 'What was seen', kind: 'text', cell: ({ detail }) => detail && <samp>{detail}</samp> },
            { head: 'Actor', cell: ({ actor }) => actor },
            { head: 'When', cell: ({ at }) => localTime(at) },
            { head: 'Task', cell: ({ task }) => task && <TaskLink id={task} /> },
          ]}
          empty={<Empty title="None yet">The next task that exercises the fact will show here.</Empty>}
        />
      </Card>
      <Card title="By environment" note="Support is confirmations less weighted contradictions; older ones count less.">
        <Table
          label="By environment"
          rows={skill.environments}
          columns={[
            { head: 'Environment', kind: 'text', cell: ({ environment }) => environment ?? 'none named' },
            { head: 'Status', cell: ({ phase, served }) => (served ? `${phase}, served` : phase) },
            { head: 'Confirmed', kind: 'number', cell: ({ confirmations }) => count(confirmations) },
            { head: 'Contradicted', kind: 'number', cell: ({ contradictions }) => count(contradictions) },
            { head: 'Support', kind: 'number', cell: ({ support }) => support.toFixed(2) },
            { head: 'Needed', kind: 'number', cell: ({ needRate }) => wholePercent(needRate) },
          ]}
        />
      </Card>
    </>
  );
}

async function allRecipients(repo: string, id: string): Promise<SkillDetail['received']['recipients']> {
  const { rows } = await allPages(500, async (paging) => {
    const { received } = await call(explainSkill, { params: { id }, query: { repo, ...paging } });
    return { total: received.actors, rows: received.recipients };
  });
  return rows;
}

export function Skill(): ReactNode {
  const repo = useRepo();
  const { id = '' } = useParams();
  const paging = usePaging(10);
  return (
    <Loaded query={useRoute(explainSkill, { params: { id }, query: { repo, ...paging } })}>
      {(skill) => (
        <>
          <Card title={<Sentence text={skill.text} />} controls={<Decisions repo={repo} skill={skill} />}>
            <div>
              <p>
                <Status skill={skill} /> {statuses[skill.status].meaning}
              </p>
              {skill.status === 'waiting' && <Holds holds={skill.holds} />}
              <Withheld skill={skill} />
            </div>
            <Facts
              of={{
                Id: <samp>{skill.id}</samp>,
                Since: localTime(skill.since),
                'Found by': skill.source === 'miner' ? 'mining failures' : 'a model',
                'Adds to a request': `about ${plural(skill.tokens, 'token')}`,
                'Only for': skill.agent,
                'Only in': skill.onlyIn?.join(', '),
                'Not for': skill.exemptAgents.join(', '),
              }}
            />
            <details>
              <summary>The detector that tests it on every task</summary>
              <pre tabIndex={0}>{JSON.stringify(skill.detector, null, 2)}</pre>
            </details>
          </Card>
          <Evidence skill={skill} />
          <Card
            title="Who received it"
            note={`${plural(skill.received.tasks, 'task')} of ${plural(skill.received.actors, 'actor')}.`}
          >
            <Table
              label="Who received it"
              rows={skill.received.recipients}
              allRows={() => allRecipients(repo, id)}
              columns={[
                { head: 'Actor', kind: 'text', cell: ({ actor }) => actor },
                { head: 'Tasks', kind: 'number', cell: ({ tasks }) => count(tasks) },
                { head: 'Last', cell: ({ lastAt }) => localTime(lastAt) },
                { head: 'Task', cell: ({ lastTask }) => <TaskLink id={lastTask} /> },
              ]}
            />
            <Pager {...paging} total={skill.received.actors} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
