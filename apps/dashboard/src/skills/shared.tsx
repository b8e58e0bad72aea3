import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { listSharedSkills } from '@economizer/contracts/api/skills';
import { repositoryLink } from '../parts/address';
import { Card, Empty, Sentence } from '../parts/card';
import { count } from '@economizer/format/figures';
import { Entries, usePaging } from '../parts/pager';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { Decisions, Holds, Status, Withheld } from './decisions';

const reposShown = 5;

function Repositories({ label, repos, id }: { label: string; repos: string[]; id: string }): ReactNode {
  return (
    repos.length > 0 && (
      <p className="quiet">
        {label}{' '}
        {repos.slice(0, reposShown).map((repo, at) => (
          <span key={repo}>
            {at > 0 && ', '}
            <Link to={repositoryLink(repo, `skills/${id}`)}>{repo}</Link>
          </span>
        ))}
        {repos.length > reposShown && ` and ${count(repos.length - reposShown)} more`}
      </p>
    )
  );
}

export function SharedSkills(): ReactNode {
  const paging = usePaging(25, 'shared');
  return (
    <Card title="Shared skills" note="Facts about an environment, for every repository that runs in it.">
      <Loaded query={useRoute(listSharedSkills, { query: paging })}>
        {({ skills, total }) => (
          <Entries
            {...paging}
            name="shared"
            total={total}
            empty={<Empty title="None yet">A fact is shared once three repositories show it in one environment.</Empty>}
          >
            {skills.map((skill) => (
              <li key={`${skill.environment} ${skill.id}`}>
                <div>
                  <p className="skill">
                    <Sentence text={skill.text} /> <Status skill={skill} />
                  </p>
                  {skill.status === 'waiting' && <Holds holds={skill.holds} />}
                  <Withheld skill={skill} />
                  <p className="quiet">Only in {skill.environment}</p>
                  <Repositories label="Confirmed in" repos={skill.confirmedIn} id={skill.id} />
                  <Repositories label="Disputed in" repos={skill.disputedIn} id={skill.id} />
                </div>
                <Decisions environment={skill.environment} skill={skill} />
              </li>
            ))}
          </Entries>
        )}
      </Loaded>
    </Card>
  );
}
