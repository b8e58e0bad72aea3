import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { listSkills } from '@economizer/contracts/api/skills';
import { plural } from '@economizer/format/plural';
import { skillStatusSchema } from '@economizer/contracts/skills';
import { repositoryLink, useAddress } from '../parts/address';
import { Card, Empty, Sentence } from '../parts/card';
import { Choice } from '../parts/filters';
import { wholePercent } from '@economizer/format/figures';
import { LeverNotice } from '../parts/delivery';
import { Entries, usePaging } from '../parts/pager';
import { useRepo } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { Decisions, Holds, Status, Withheld } from './decisions';

const options = [['', 'Any status'] as const, ...skillStatusSchema.options.map((each) => [each, each] as const)];

export function Skills(): ReactNode {
  const repo = useRepo();
  const status = skillStatusSchema.safeParse(useAddress().get('status')).data;
  const paging = usePaging(25);
  return (
    <Card
      title="Skills"
      note="One-line facts that spare an agent a failure which earlier tasks ran into."
      controls={<Choice label="Status" name="status" options={options} />}
    >
      <Loaded query={useRoute(listSkills, { query: { repo, status, ...paging } })}>
        {({ skills, total, lever, notice }) => (
          <>
            <LeverNotice mode={lever} notice={notice} />
            <Entries
              {...paging}
              total={total}
              empty={
                <Empty title={status ? `No skill is ${status}` : 'No skills yet'}>
                  A fact appears once two conversations show the same failure. <code>economizer import</code> adds past
                  ones.
                </Empty>
              }
            >
              {skills.map((skill) => (
                <li key={skill.id}>
                  <div>
                    <p className="skill">
                      <Sentence text={skill.text} /> <Status skill={skill} />
                    </p>
                    {skill.status === 'waiting' && <Holds holds={skill.holds} />}
                    <Withheld skill={skill} said={notice} />
                    <p className="quiet">
                      <Link to={repositoryLink(repo, `skills/${skill.id}`)}>
                        {plural(skill.confirmations, 'confirmation')}, {plural(skill.contradictions, 'contradiction')}
                      </Link>
                      {skill.needRate !== null && ` · needed in ${wholePercent(skill.needRate)} of tasks`}
                      {` · about ${plural(skill.tokens, 'token')}`}
                      {skill.agent && ` · for ${skill.agent}`}
                      {skill.onlyIn && ` · only in ${skill.onlyIn.join(', ')}`}
                    </p>
                  </div>
                  <Decisions repo={repo} skill={skill} />
                </li>
              ))}
            </Entries>
          </>
        )}
      </Loaded>
    </Card>
  );
}
