import { Controller, Inject } from '@nestjs/common';
import { erase } from '@economizer/contracts/api/data';
import type { Answer } from '@economizer/contracts/api/route';
import { Directory } from '../access/people/directory';
import { Sessions } from '../access/sessions';
import { type Call, Called, Serves } from '../http/serves';
import { Erasures } from './erasures';

@Controller()
export class ErasureController {
  constructor(
    @Inject(Erasures) private readonly erasures: Erasures,
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Sessions) private readonly sessions: Sessions,
  ) {}

  @Serves(erase)
  async erase(@Called() { body: { repo, actor = '' }, grant }: Call<typeof erase>): Promise<Answer<typeof erase>> {
    // A person who kept a token would go on sending traces as an actor that nobody can find again.
    if (!repo) await this.directory.forget(actor, () => this.sessions.shutOut(actor, grant.actor));
    return { repos: await this.erasures.erase(repo ? { repo } : { actor }, grant.actor) };
  }
}
