import { randomBytes } from 'node:crypto';
import { Controller, Inject } from '@nestjs/common';
import { adminGrant, type Grant } from '@economizer/contracts/access';
import { issueToken, listTokens, revokeToken } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import type { Token } from '@economizer/contracts/organisation';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { hashOfSecret, newSecret } from '../access/credentials';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class TokensController {
  constructor(@Inject(Organisation) private readonly organisation: Organisation) {}

  @Serves(issueToken, { selfAudited: true })
  async issue(@Called() { body, grant: issuer }: Call<typeof issueToken>): Promise<Answer<typeof issueToken>> {
    const { days, actor = `a-${randomBytes(6).toString('hex')}`, ...rest } = body;
    if (actor === adminGrant.actor)
      throw new Problem(400, `The actor "${actor}" is the admin token's own. Choose another.`);
    const grant: Grant = { actor, ...rest };
    const secret = newSecret();
    const issuedAt = Date.now();
    const token = {
      id: randomBytes(6).toString('hex'),
      grant,
      issuedAt,
      expiresAt: Math.round(issuedAt + days * 86_400_000),
    };
    await this.organisation.append({ type: 'token-issued', token, hash: hashOfSecret(secret) }, issuer.actor);
    return { ...token, token: secret };
  }

  @Serves(listTokens)
  async list(): Promise<Answer<typeof listTokens>> {
    await this.organisation.refresh();
    return { tokens: [...this.organisation.state.tokens.values()].filter(({ expiresAt }) => expiresAt > Date.now()) };
  }

  @Serves(revokeToken, { selfAudited: true })
  async revoke(@Called() { params, grant }: Call<typeof revokeToken>): Promise<Token> {
    const token = (await this.list()).tokens.find(({ id }) => id === params.id.toLowerCase());
    if (!token) throw new Problem(404, `No token has the id ${params.id}. See \`economizer token list\`.`);
    await this.organisation.append({ type: 'token-revoked', id: token.id }, grant.actor);
    return token;
  }
}
