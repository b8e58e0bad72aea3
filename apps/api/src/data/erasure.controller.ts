import { Controller, Inject } from '@nestjs/common';
import { erase, type Parked } from '@economizer/contracts/api/data';
import type { Answer } from '@economizer/contracts/api/route';
import { eventKeys } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import { organisationStream } from '@economizer/contracts/organisation';
import type { Audience } from '@economizer/contracts/policy';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { type Erasure, Platform } from '@economizer/platform/ports';
import { parkedShelf } from '@economizer/platform/streams/shelves';
import { Streams } from '@economizer/platform/streams/streams';
import { Directory } from '../access/people/directory';
import { Sessions } from '../access/sessions';
import { type Call, Called, Serves } from '../http/serves';
import { Sections } from '../policy/sections';
import { Versions } from '../policy/versions';

/** Erasures that have begun and not ended. */
const unfinishedShelf = 'erasures';

@Controller()
export class ErasureController {
  constructor(
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Sessions) private readonly sessions: Sessions,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Sections) private readonly sections: Sections,
  ) {}

  @Serves(erase)
  async erase(@Called() { body: { repo, actor = '' }, grant }: Call<typeof erase>): Promise<Answer<typeof erase>> {
    const erasure: Erasure = repo ? { repo } : { actor };
    const { events, traces, documents } = this.platform;
    // A person who kept a token would go on sending traces as an actor that nobody can find again.
    if (!repo) await this.directory.forget(actor, () => this.sessions.shutOut(actor, grant.actor));
    const key = hashOf(erasure);
    // A try that was cut short has blanked streams that we can no longer tell from the others.
    const isRetry = !(await documents.put(unfinishedShelf, { key, revision: 1, value: Date.now() }));
    const streams = isRetry ? [...(await events.heads()).keys()] : [];
    const changed = new Set(streams.filter((each) => each !== organisationStream && each === (repo ?? each)));

    // Twice: a recorder may have read a task before the first pass, to append its correction after it.
    const heads = new Map<string, number>();
    for (let pass = 0; pass < 2; pass++) {
      for (const stream of await events.blank(erasure)) changed.add(stream);
      for (const stream of changed) heads.set(stream, await this.streams.append(stream, [{ event: { type: 'rebuild-requested' } }]));
      await traces.erase(erasure);
    }
    for (const { key: id, value } of await documents.list<Parked>(parkedShelf)) {
      if (repo ? value.repo === repo : value.actor === actor) await documents.remove(parkedShelf, id);
    }
    for (const [stream, head] of heads) await this.forgetPolicies(stream, head, grant.actor);
    await documents.remove(unfinishedShelf, key);
    return { repos: Array.from(heads, ([each, head]) => ({ repo: each, head })) };
  }

  /** Earlier versions hold skills that the erased traces taught. */
  private async forgetPolicies(repo: string, head: number, admin: string): Promise<void> {
    for (const key of [...this.organisation.state.frozen.keys()]) {
      const [frozen, agent, mode] = JSON.parse(key) as [string, string, Audience['mode']];
      if (frozen === repo) await this.organisation.append({ type: 'policy-thawed', repo, agent, mode }, admin);
    }
    await this.platform.events.blankKey(eventKeys.frozen(repo));
    // Until then a lookup could record the old policy again.
    await this.sections.learned(repo, head);
    await this.versions.forget(repo);
  }
}
