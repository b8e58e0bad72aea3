import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { findPerson, revokeActor } from '@economizer/contracts/api/sign-in';
import { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../../http/problem';
import { type Call, Called, Serves } from '../../http/serves';
import { Sessions } from '../sessions';
import { Tokens } from '../tokens';
import { Directory } from './directory';

@Controller()
export class PeopleController {
  constructor(
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Tokens) private readonly tokens: Tokens,
    @Inject(Sessions) private readonly sessions: Sessions,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(findPerson, { selfAudited: true })
  async find(@Called() { body, grant }: Call<typeof findPerson>): Promise<Answer<typeof findPerson>> {
    const [found, tokens] = await Promise.all([this.directory.find(body.name), this.tokens.valid()]);
    const input = { actors: found.map(({ actor }) => actor) };
    await this.organisation.append({ type: 'admin-acted', action: `POST ${findPerson.path}`, input }, grant.actor);
    const people = found.map(({ actor, signedInAt }) => ({
      actor,
      signedInAt,
      tokens: tokens.filter((token) => token.grant.actor === actor),
    }));
    return { people };
  }

  @Serves(revokeActor, { selfAudited: true })
  async revoke(@Called() { params, grant }: Call<typeof revokeActor>): Promise<Answer<typeof revokeActor>> {
    const tokens = await this.sessions.shutOut(params.actor, grant.actor);
    if (tokens.length === 0)
      throw new Problem(404, `The actor ${params.actor} has no valid token. See \`economizer token list\`.`);
    return { tokens };
  }
}
