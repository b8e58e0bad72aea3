import { Controller, Inject } from '@nestjs/common';
import { type Grant, hasRole } from '@economizer/contracts/access';
import { exportFleet, type FleetMember, type FleetQuery, getFleet } from '@economizer/contracts/api/fleet';
import type { Answer } from '@economizer/contracts/api/route';
import { matchesAny } from '@economizer/contracts/repository';
import { fleetPage } from '@economizer/ledger/fleet/pages';
import { type Fleet, fleetOf, type Sighted } from '@economizer/ledger/fleet/report';
import { fleetCsv } from '@economizer/ledger/fleet/wording';
import { matcherOf } from '@economizer/ledger/reports/filter';
import { Organisation } from '@economizer/runtime/organisation';
import { Names } from '../access/people/names';
import { checkActors, maySeeActor } from '../access/people/visibility';
import { Tokens } from '../access/tokens';
import { type Call, Called, Serves } from '../http/serves';
import { LedgerPages } from './ledger-pages';

@Controller()
export class FleetController {
  constructor(
    @Inject(LedgerPages) private readonly pages: LedgerPages,
    @Inject(Tokens) private readonly tokens: Tokens,
    @Inject(Names) private readonly names: Names,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(getFleet)
  async show(@Called() { grant, query }: Call<typeof getFleet>): Promise<Answer<typeof getFleet>> {
    const { members, ...fleet } = await this.fleet(grant, query);
    const page = members.slice(query.offset, query.offset + query.limit);
    return { ...fleet, total: members.length, members: await this.named(page) };
  }

  @Serves(exportFleet)
  async csv(@Called() { grant, query }: Call<typeof exportFleet>): Promise<string> {
    return fleetCsv(await this.named((await this.fleet(grant, query)).members), query);
  }

  private async fleet(grant: Grant, query: FleetQuery): Promise<Fleet> {
    checkActors(grant, this.organisation, query.actor);
    const matches = matcherOf(query);
    const sighted: Sighted[] = [];
    for await (const some of this.pages.across(grant, query.repos, (each) =>
      Array.from(each.lists.shards, fleetPage),
    )) {
      for (const { repo, pages } of some) {
        const sightings = pages.flatMap((page) => Object.values(page.sightings ?? {}));
        for (const sighting of sightings) if (matches(sighting)) sighted.push({ ...sighting, repo });
      }
    }
    // Tokens are an admin's to list, and who is missing can be told only of all repositories.
    const listsTokens = hasRole(grant, 'admin') && matchesAny(grant.repos, '*') && query.repos === '*';
    const grants = listsTokens ? (await this.tokens.valid()).map((token) => token.grant) : undefined;
    const expected = grants?.filter((each) => each.roles.includes('adapter') && matches(each));
    const fleet = fleetOf(sighted, expected, Date.now());
    const members = fleet.members.filter(
      ({ actor, state }) => maySeeActor(grant, this.organisation, actor) && state === (query.state ?? state),
    );
    return { ...fleet, members };
  }

  private async named(members: FleetMember[]): Promise<FleetMember[]> {
    const names = await this.names.of(members.map(({ actor }) => actor));
    return members.map((member) => ({ ...member, name: names.get(member.actor) }));
  }
}
