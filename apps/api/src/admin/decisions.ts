import { Inject, Injectable } from '@nestjs/common';
import type { StreamEvent } from '@economizer/contracts/events';
import { Streams } from '@economizer/platform/streams/streams';
import { Problem } from '../http/problem';
import { Sections } from '../policy/sections';

/** Admins' decisions about a repository's skills, tools and fallback. */
@Injectable()
export class Decisions {
  constructor(
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Sections) private readonly sections: Sections,
  ) {}

  /** Gives the event's number once it is in the policy. Only the audit log names the admin, whose erasure so undoes nothing. */
  async record(repo: string, event: StreamEvent): Promise<number> {
    const seq = await this.streams.append(repo, [{ event }]);
    if ((await this.sections.learned(repo, seq)) < seq)
      throw new Problem(503, 'The decision is recorded, and takes effect once the learners have caught up.');
    return seq;
  }
}
