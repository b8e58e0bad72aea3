import { Controller, Inject } from '@nestjs/common';
import { hasRole } from '@economizer/contracts/access';
import type { Answer } from '@economizer/contracts/api/route';
import { decideSharedSkill, listSharedSkills, type SharedSkillRow } from '@economizer/contracts/api/skills';
import { matchesAny } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { sharedRowOf } from '@economizer/skills/sharing/report';
import type { ReviewedShared } from '@economizer/skills/sharing/review';
import { type Call, Called, Serves } from '../http/serves';
import { checkDecision, findSkill } from './checks';
import { SharedSkills } from './shared-skills';

@Controller()
export class SharedSkillsController {
  constructor(
    @Inject(SharedSkills) private readonly shared: SharedSkills,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listSharedSkills)
  list(@Called() { query: { offset, limit }, grant }: Call<typeof listSharedSkills>): Answer<typeof listSharedSkills> {
    const skills = this.shared.visibleTo(grant);
    const mayDecide = hasRole(grant, 'admin') && matchesAny(grant.repos, '*');
    return {
      mayDecide,
      total: skills.length,
      skills: this.shared.withDelivery(skills.slice(offset, offset + limit), grant),
    };
  }

  @Serves(decideSharedSkill, { selfAudited: true })
  async decide(@Called() { params, body, grant }: Call<typeof decideSharedSkill>): Promise<SharedSkillRow> {
    const { environment, decision } = body;
    const find = (): ReviewedShared =>
      findSkill(this.shared.in(environment), ({ fact }) => fact.id, params.id, environment, 'shared');
    await this.organisation.refresh();
    const before = find();
    const { id: skill, topic } = before.fact;
    checkDecision(
      sharedRowOf(before, () => true),
      decision,
    );
    await this.organisation.append({ type: 'shared-skill-decided', environment, skill, topic, decision }, grant.actor);
    const row = sharedRowOf(find(), () => true);
    return this.shared.withDelivery([row], grant)[0] ?? row;
  }
}
