import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Grant } from '@economizer/contracts/access';
import { matchesAny, unknownRepository } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Directory, hashOfName } from '../access/people/directory';

/** Until then, the spend of a person who has just signed in for the first time may still go to the token's actor. */
const directoryMs = 2_000;

/** Decides whose spend a log record is, and in which repository. */
@Injectable()
export class Senders {
  private readonly actors = new LRUCache<'all', Map<string, string>>({
    max: 1,
    ttl: directoryMs,
    fetchMethod: () => this.directory.actorsByName(),
  });

  constructor(
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  /**
   * Undefined where the record must be dropped. As for hooks, a server on the agent's own machine takes any name;
   * another keeps none until the organisation has said what it captures.
   */
  repoOf(named: string | undefined, grant: Grant, isLocal: boolean): string | undefined {
    if (named === undefined) return unknownRepository;
    if (!this.organisation.admits(grant, named)) return undefined;
    const { capture } = this.organisation.state;
    if (capture.length === 0) return isLocal ? named : unknownRepository;
    return matchesAny(capture, named) || matchesAny(capture, this.organisation.keyOf(named)) ? named : undefined;
  }

  /** An address that nobody has signed in with leaves the token's actor, and so does a pull request's job. */
  async actorOf(address: string | undefined, grant: Grant): Promise<Pick<Grant, 'actor' | 'team'>> {
    const actor = address && !grant.unreviewed && (await this.actors.fetch('all'))?.get(hashOfName(address));
    return actor ? { actor, team: this.organisation.grantOf(actor)?.team ?? grant.team } : grant;
  }
}
