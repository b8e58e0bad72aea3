import type { SkillRow } from '@economizer/contracts/api/skills';
import type { SkillDecision } from '@economizer/contracts/skills';
import { Problem } from '../http/problem';

/** The one skill whose id starts so. `owner` is a repository or an environment, and `listing` how the CLI lists its skills. */
export function findSkill<Skill>(
  skills: readonly Skill[],
  idOf: (skill: Skill) => string,
  start: string,
  owner: string,
  listing: string,
): Skill {
  const [found, other] = skills.filter((skill) => idOf(skill).startsWith(start));
  if (!found) throw new Problem(404, `${owner} has no skill ${start}. \`economizer skills ${listing}\` lists them.`);
  if (other) throw new Problem(409, `Several skills start with ${start}. Give more of the id.`);
  return found;
}

export function checkDecision(
  { id, status, approved, pinned }: Pick<SkillRow, 'id' | 'status' | 'approved'> & { pinned?: boolean },
  decision: SkillDecision,
): void {
  if (status === 'forgotten' && decision !== 'forget')
    throw new Problem(409, `Skill ${id} was forgotten, which is for good.`);
  if (decision === 'unpin' && !pinned) throw new Problem(409, `Skill ${id} is not pinned.`);
  if (decision === 'revoke' && !approved) throw new Problem(409, `Skill ${id} has no approval here to revoke.`);
}
