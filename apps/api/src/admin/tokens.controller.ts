import { randomBytes } from 'node:crypto';
import { Controller, Inject } from '@nestjs/common';
import { adminGrant } from '@economizer/contracts/access';
import { issueToken, listTokens, revokeToken } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import type { Token } from '@economizer/contracts/organisation';
import { Tokens } from '../access/tokens';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class TokensController {
  constructor(@Inject(Tokens) private readonly tokens: Tokens) {}

  @Serves(issueToken, { selfAudited: true })
  async issue(@Called() { body, grant: issuer }: Call<typeof issueToken>): Promise<Answer<typeof issueToken>> {
    const { days, actor = `a-${randomBytes(6).toString('hex')}`, ...rest } = body;
    if (actor === adminGrant.actor)
      throw new Problem(400, `The actor "${actor}" is the admin token's own. Choose another.`);
    return this.tokens.issue({ actor, ...rest }, days * 86_400_000, issuer.actor);
  }

  @Serves(listTokens)
  async list(): Promise<Answer<typeof listTokens>> {
    return { tokens: await this.tokens.valid() };
  }

  @Serves(revokeToken, { selfAudited: true })
  async revoke(@Called() { params, grant }: Call<typeof revokeToken>): Promise<Token> {
    const [token] = await this.tokens.revoke(({ id }) => id === params.id.toLowerCase(), grant.actor);
    if (!token) throw new Problem(404, `No token has the id ${params.id}. See \`economizer token list\`.`);
    return token;
  }
}
