import { Controller, Inject } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { addAlias, listAliases, removeAlias } from '@economizer/contracts/api/aliases';
import type { Answer } from '@economizer/contracts/api/route';
import { matchesAny } from '@economizer/contracts/repository';
import { EventStore } from '@economizer/platform/ports';
import { hasMoved } from '@economizer/platform/streams/moved';
import { aliasesOf } from '@economizer/policy/organisation';
import { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

type Aliases = Answer<typeof listAliases>;

/** An alias lets the tokens of each key reach the other, so only an admin of all of them may change it. */
function demandAll(grant: Grant, keys: readonly string[]): void {
  const beyond = keys.find((key) => !matchesAny(grant.repos, key));
  if (beyond) throw new Problem(403, `This token does not cover ${beyond}.`);
}

@Controller()
export class AliasesController {
  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(EventStore) private readonly events: EventStore,
  ) {}

  @Serves(listAliases)
  list(@Called() { grant }: Call<typeof listAliases>): Promise<Aliases> {
    return this.seenBy(grant);
  }

  @Serves(addAlias, { selfAudited: true, keepsAlias: true })
  async add(@Called() { body, grant }: Call<typeof addAlias>): Promise<Aliases> {
    const { organisation } = this;
    await organisation.refresh();
    const [repo, to] = [body.repo, organisation.keyOf(body.to)];
    if (`${repo}${to}`.includes('*')) throw new Problem(400, 'An alias joins two repositories, and takes no pattern.');
    demandAll(grant, [to, ...aliasesOf(organisation.state, repo)]);
    if (repo === to) throw new Problem(409, `${body.to} and ${repo} are the same repository.`);
    if (!organisation.state.aliases.has(repo))
      await organisation.append({ type: 'alias-added', repo, to }, grant.actor);
    if (organisation.keyOf(repo) !== to) throw new Problem(409, `${repo} is an alias already. Remove that one first.`);
    return this.seenBy(grant);
  }

  @Serves(removeAlias, { selfAudited: true, keepsAlias: true })
  async remove(@Called() { body: { repo }, grant }: Call<typeof removeAlias>): Promise<Aliases> {
    await this.organisation.refresh();
    const to = this.organisation.state.aliases.get(repo);
    if (to === undefined) throw new Problem(404, `${repo} is no alias.`);
    demandAll(grant, [to]);
    if (!(await hasMoved(this.events, repo)))
      throw new Problem(409, 'Its history is still being moved. Try again shortly.');
    await this.organisation.append({ type: 'alias-removed', repo }, grant.actor);
    return this.seenBy(grant);
  }

  private async seenBy(grant: Grant): Promise<Aliases> {
    const seen = [...this.organisation.state.aliases].filter(([, to]) => matchesAny(grant.repos, to));
    return {
      aliases: await Promise.all(
        seen.map(async ([repo, to]) => ({ repo, to, joined: await hasMoved(this.events, repo) })),
      ),
    };
  }
}
