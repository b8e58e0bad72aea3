import { Inject, Injectable } from '@nestjs/common';
import type { StreamEvent } from '@economizer/contracts/events';
import type { Veto } from '@economizer/contracts/organisation';
import { Organisation } from '@economizer/runtime/organisation';
import { Streams } from '@economizer/platform/streams/streams';
import { Problem } from '../http/problem';
import { Sections } from '../policy/sections';

/** Admins' decisions about a repository's skills, tools and fallback. */
@Injectable()
export class Decisions {
  constructor(
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  /**
   * Gives the event's number once it is in the policy. The event does not name the admin, so erasing the admin's data
   * leaves the decision in force; the audit log has the name.
   */
  async record(repo: string, event: StreamEvent): Promise<number> {
    const seq = await this.streams.append(repo, [{ event }]);
    const veto = vetoOf(event);
    if (veto) await this.organisation.append({ type: 'vetoed', repo, seq, ...veto });
    if (veto && this.sections.isRelearning(repo)) return seq;
    if ((await this.sections.learned(repo, seq)) < seq && !veto)
      throw new Problem(503, 'The decision is recorded, and takes effect once the learners have caught up.');
    return seq;
  }
}

function vetoOf(event: StreamEvent): Pick<Veto, 'skill' | 'tool'> | undefined {
  if (event.type === 'tool-restored') return { tool: { tool: event.tool, agent: event.agent } };
  if (event.type === 'skill-decided' && event.decision === 'forget') return { skill: event.skill };
  return undefined;
}
