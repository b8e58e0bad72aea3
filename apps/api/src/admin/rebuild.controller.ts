import { Controller, Inject } from '@nestjs/common';
import { rebuild } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { organisationStream } from '@economizer/contracts/organisation';
import { EventStore } from '@economizer/platform/ports';
import { Streams } from '@economizer/platform/streams/streams';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

const appendsAtOnce = 50;

@Controller()
export class RebuildController {
  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
  ) {}

  @Serves(rebuild)
  async request(@Called() { body }: Call<typeof rebuild>): Promise<Answer<typeof rebuild>> {
    const names = [...(await this.events.heads()).keys()].filter(
      (each) => each !== organisationStream && each === (body.repo ?? each),
    );
    if (body.repo && names.length === 0) throw new Problem(404, `Nothing is recorded for ${body.repo}.`);
    const repos: Answer<typeof rebuild>['repos'] = [];
    while (names.length > 0) {
      const requested = names.splice(0, appendsAtOnce).map(async (repo) => ({
        repo,
        head: await this.streams.requestRebuild(repo),
      }));
      repos.push(...(await Promise.all(requested)));
    }
    return { repos };
  }
}
