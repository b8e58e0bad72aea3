import { Controller, Inject } from '@nestjs/common';
import { erase } from '@economizer/contracts/api/data';
import type { Answer } from '@economizer/contracts/api/route';
import { aliasesOf } from '@economizer/policy/organisation';
import { Organisation } from '@economizer/runtime/organisation';
import { Directory } from '../access/people/directory';
import { Sessions } from '../access/sessions';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Erasures } from './erasures';

@Controller()
export class ErasureController {
  constructor(
    @Inject(Erasures) private readonly erasures: Erasures,
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Sessions) private readonly sessions: Sessions,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(erase, { keepsAlias: true })
  async erase(@Called() { body: { repo, actor = '' }, grant }: Call<typeof erase>): Promise<Answer<typeof erase>> {
    const to = repo && this.organisation.state.aliases.get(repo);
    if (to) throw new Problem(409, `Nothing was erased: ${repo} is an alias, and its history is part of ${to}.`);
    // Raw traces stay under the name that they came with until they expire.
    for (const alias of repo ? aliasesOf(this.organisation.state, repo) : [])
      await this.erasures.erase({ repo: alias }, grant.actor);
    // A person who kept a token would go on sending traces as an actor that nobody can find again.
    if (!repo) await this.directory.forget(actor, () => this.sessions.shutOut(actor, grant.actor));
    return { repos: await this.erasures.erase(repo ? { repo } : { actor }, grant.actor) };
  }
}
