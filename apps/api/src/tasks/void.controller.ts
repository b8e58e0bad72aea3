import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { voidTask } from '@economizer/contracts/api/tasks';
import { matchesAny } from '@economizer/contracts/repository';
import { EventStore } from '@economizer/platform/ports';
import { type LocatedTask, locateTasks } from '@economizer/platform/streams/moved';
import { Streams } from '@economizer/platform/streams/streams';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Sections } from '../policy/sections';

@Controller()
export class VoidController {
  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Sections) private readonly sections: Sections,
  ) {}

  /** A task that is void already is voided again, which finishes a try that was cut short. */
  @Serves(voidTask, { checksRepos: true })
  async void(@Called() { grant, params: { id } }: Call<typeof voidTask>): Promise<Answer<typeof voidTask>> {
    const latest = async (): Promise<LocatedTask | undefined> => (await locateTasks(this.events, [id])).get(id);
    const found = await latest();
    if (!found || !matchesAny(grant.repos, found.stream))
      throw new Problem(404, `No finished task has the id ${id} in your repositories.`);
    const { stream: repo, key } = found;
    let head: number;
    do {
      await this.events.blankKey(repo, key);
      head = await this.streams.requestRebuild(repo);
      // A recorder that read the task before it was blanked may bring it back as a correction, but only before that event.
    } while ((await latest())?.event.type !== 'erased');
    return { repo, head, learned: (await this.sections.learned(repo, head)) >= head };
  }
}
