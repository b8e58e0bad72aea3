import { Controller, Inject } from '@nestjs/common';
import { hasRole } from '@economizer/contracts/access';
import { findRepository } from '@economizer/contracts/api/repositories';
import type { Answer } from '@economizer/contracts/api/route';
import { type Call, Called, Serves } from '../http/serves';
import { Sections } from '../policy/sections';
import { similarRepositories } from './similar';

@Controller()
export class RepositoriesController {
  constructor(@Inject(Sections) private readonly sections: Sections) {}

  @Serves(findRepository)
  find(@Called() { query: { repo }, grant }: Call<typeof findRepository>): Answer<typeof findRepository> {
    const known = this.sections.has(repo);
    const others = known || !hasRole(grant, 'viewer') ? [] : this.sections.repos(grant);
    return { repo, known, similar: similarRepositories(repo, others) };
  }
}
