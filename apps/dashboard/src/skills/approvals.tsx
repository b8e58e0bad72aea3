import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { skillQueue } from '@economizer/contracts/api/skills';
import { localTime } from '@economizer/format/time';
import { Page } from '../frame/page';
import { repositoryLink } from '../parts/address';
import { Card, Empty, Sentence } from '../parts/card';
import { Entries, usePaging } from '../parts/pager';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { Decisions, Holds } from './decisions';
import { SharedSkills } from './shared';

export function Approvals(): ReactNode {
  const paging = usePaging(25);
  return (
    <Page title="Approvals" lead="A skill reaches everyone's agent, so one that could do harm waits for an admin.">
      <Card title="Skills that wait" note="The longest wait comes first.">
        <Loaded query={useRoute(skillQueue, { query: paging })}>
          {({ skills, total }) => (
            <Entries
              {...paging}
              total={total}
              empty={
                <Empty title="Nothing waits">
                  Skills with enough evidence and no risk are served without approval.
                </Empty>
              }
            >
              {skills.map(({ repo, environment, ...skill }) => (
                <li key={`${environment ?? repo} ${skill.id}`}>
                  <div>
                    <p className="skill">
                      <Sentence text={skill.text} />
                    </p>
                    <Holds holds={skill.holds} />
                    <p className="quiet">
                      {environment !== undefined && `For every repository in ${environment} · `}
                      <Link to={repositoryLink(repo, `skills/${skill.id}`)}>Evidence in {repo}</Link> · since{' '}
                      {localTime(skill.since)}
                    </p>
                  </div>
                  <Decisions
                    {...(environment === undefined ? { repo } : { environment })}
                    skill={{ ...skill, status: 'waiting' }}
                  />
                </li>
              ))}
            </Entries>
          )}
        </Loaded>
      </Card>
      <SharedSkills />
    </Page>
  );
}
