import type { Answer } from '@economizer/contracts/api/route';
import { reportPullRequest } from '@economizer/contracts/api/trials';
import { authorshipIdOf, hashOf } from '@economizer/contracts/hash';
import { Streams } from '@economizer/platform/streams/streams';
import { Controller, Inject } from '@nestjs/common';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class PullRequestsController {
  constructor(@Inject(Streams) private readonly streams: Streams) {}

  @Serves(reportPullRequest)
  async report(@Called() { grant, body }: Call<typeof reportPullRequest>): Promise<Answer<typeof reportPullRequest>> {
    if (!grant.trusted) {
      throw new Problem(
        403,
        'Merges decide trials, so this needs a trusted token: `economizer token create --trusted`.',
      );
    }
    const { repo, number, merged } = body;
    const closedAt = Math.max(0, Math.min(Date.now(), body.closedAt ? Date.parse(body.closedAt) : Infinity));
    const commits = body.commits.flatMap(({ sha, email, date }) =>
      email && date ? [sha, authorshipIdOf(email, Date.parse(date))] : sha,
    );
    await this.streams.appendOnce(repo, {
      event: { type: 'pull-request-closed', number, merged, closedAt, commits },
      key: `pull-request:${hashOf(repo, merged, commits)}`,
      actor: grant.actor,
    });
    return { status: 'recorded' };
  }
}
