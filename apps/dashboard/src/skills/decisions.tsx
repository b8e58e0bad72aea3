import type { ReactNode } from 'react';
import { decideSharedSkill, decideSkill, type SkillRow } from '@economizer/contracts/api/skills';
import { shownStatus } from '@economizer/contracts/delivery';
import { type Hold, holdReasons, type SkillDecision, type SkillStatus } from '@economizer/contracts/skills';
import { Action } from '../parts/action';
import { Badge, Sentence, type Tone } from '../parts/card';
import { Caveat, toneOf } from '../parts/delivery';
import { call } from '../server/queries';

export const statuses: Record<SkillStatus, { tone: Tone; meaning: string }> = {
  active: { tone: 'good', meaning: 'The evidence or an admin supports it.' },
  waiting: { tone: 'warn', meaning: 'Served once it is approved.' },
  candidate: { tone: 'info', meaning: 'It lacks confirmations.' },
  unneeded: { tone: 'plain', meaning: 'True, but seldom needed.' },
  superseded: { tone: 'plain', meaning: 'A better fact about the same failure stands in its place.' },
  retired: { tone: 'plain', meaning: 'Later tasks contradicted it.' },
  forgotten: { tone: 'plain', meaning: 'Withdrawn for good.' },
};

type Shown = Pick<SkillRow, 'id' | 'text' | 'status'> & Partial<SkillRow>;

export function Status({ skill }: { skill: Shown }): ReactNode {
  const { status, delivery, pinned, approved, shared } = skill;
  const mark = pinned ? 'pinned' : approved && 'approved';
  return (
    <>
      <Badge tone={toneOf(delivery, statuses[status].tone)}>{shownStatus(skill)}</Badge>{' '}
      {mark && status !== 'forgotten' && <Badge>{mark}</Badge>} {shared && <Badge>shared</Badge>}
    </>
  );
}

/** Why agents do not get an active skill, but for what the page's notice has `said`. */
export function Withheld({ skill: { delivery }, said }: { skill: Shown; said?: string }): ReactNode {
  return delivery?.reasons.map((reason) => !said?.includes(reason) && <Caveat key={reason} text={reason} />);
}

export function Holds({ holds }: { holds: Hold[] }): ReactNode {
  return holds.length > 0 && <p className="quiet">{holds.map((hold) => holdReasons[hold]).join(' ')}</p>;
}

/** One repository, or for a shared skill all the repositories in an environment. */
type Owner = { repo: string } | { environment: string };

export function Decisions({
  skill: { id, text, status, pinned, approved },
  ...owner
}: Owner & { skill: Shown }): ReactNode {
  if (status === 'forgotten') return null;
  const params = { id };
  const decide = (decision: SkillDecision) => () =>
    'repo' in owner
      ? call(decideSkill, { params, body: { ...owner, decision } })
      : call(decideSharedSkill, { params, body: decideSharedSkill.body.parse({ ...owner, decision }) });
  const common = { subject: text, repos: 'repo' in owner ? owner.repo : '*' };
  const quote = (
    <blockquote>
      <Sentence text={text} />
    </blockquote>
  );
  return (
    <div className="row end">
      {status === 'waiting' && (
        <Action label="Approve" {...common} tone="primary" run={decide('approve')} done="The skill is approved." />
      )}
      {approved && !pinned && (
        <Action label="Revoke approval" {...common} run={decide('revoke')} done="The approval is taken back." />
      )}
      {pinned === true && (
        <Action label="Unpin" {...common} run={decide('unpin')} done="The evidence decides about the skill again." />
      )}
      {pinned === false && (
        <Action label="Pin" {...common} run={decide('pin')} done="The skill is pinned." question="Pin this skill?">
          {quote}
          <p>It will hold in every environment, whatever the evidence, and come first under the token cap.</p>
        </Action>
      )}
      <Action
        label="Forget"
        {...common}
        tone="danger"
        run={decide('forget')}
        done="The skill is forgotten."
        question="Forget this skill?"
      >
        {quote}
        <p>
          It is withdrawn {'environment' in owner ? `for every repository in ${owner.environment}` : 'here'}, also from
          running conversations, and never learned again. This cannot be undone.
        </p>
      </Action>
    </div>
  );
}
