import { Controller, Inject } from '@nestjs/common';
import { pause, resume } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import { overlapping } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from '../policy/explanations';

/** The kill switch. Each pattern is paused and resumed by itself, so that ending one pause never ends another. */
@Controller()
export class PauseController {
  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Explanations) private readonly explanations: Explanations,
  ) {}

  @Serves(pause, { selfAudited: true })
  async pause(@Called() { body: { repos }, grant }: Call<typeof pause>): Promise<Answer<typeof pause>> {
    await this.organisation.append({ type: 'paused', repos }, grant.actor);
    return { repos, paused: this.pausesOver(repos), notice: this.explanations.unmatched(repos, grant) };
  }

  @Serves(resume, { selfAudited: true })
  async resume(@Called() { body: { repos }, grant }: Call<typeof resume>): Promise<Answer<typeof resume>> {
    // The pause may have been made a moment ago through another replica.
    await this.organisation.refresh();
    const paused = this.pausesOver(repos);
    if (paused.includes(repos)) await this.organisation.append({ type: 'resumed', repos }, grant.actor);
    else if (paused.length > 0) {
      const commands = paused.map((each) => `\`economizer resume --repo '${each}'\``).join(' and ');
      throw new Problem(409, `Nothing was resumed: the pause was made for another pattern. End it with ${commands}.`);
    }
    return { repos, paused: this.pausesOver(repos) };
  }

  private pausesOver(repos: string): string[] {
    return overlapping(this.organisation.state.paused, [repos]);
  }
}
