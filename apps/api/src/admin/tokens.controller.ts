import { randomBytes } from 'node:crypto';
import { Controller, Inject } from '@nestjs/common';
import { adminGrant } from '@economizer/contracts/access';
import { issueToken, listTokens, revokeIssued, revokeToken } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import { dayMs } from '@economizer/format/day';
import { cameFrom, lineageOf } from '../access/lineage';
import { Tokens } from '../access/tokens';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class TokensController {
  constructor(@Inject(Tokens) private readonly tokens: Tokens) {}

  @Serves(issueToken, { selfAudited: true })
  async issue(@Called() { body, principal }: Call<typeof issueToken>): Promise<Answer<typeof issueToken>> {
    const { days, actor = `a-${randomBytes(6).toString('hex')}`, ...rest } = body;
    if (actor === adminGrant.actor)
      throw new Problem(400, `The actor "${actor}" is the admin token's own. Choose another.`);
    return this.tokens.issue({ grant: { actor, ...rest }, lifeMs: days * dayMs, issuers: lineageOf(principal) });
  }

  @Serves(listTokens)
  async list(@Called() { query: { issuedBy, since } }: Call<typeof listTokens>): Promise<Answer<typeof listTokens>> {
    const valid = await this.tokens.valid();
    const tokens = issuedBy ? valid.filter((token) => cameFrom(token, issuedBy, since)) : valid;
    return { tokens, adminToken: this.tokens.admin?.id ?? null };
  }

  @Serves(revokeToken, { selfAudited: true })
  async revoke(@Called() { params, query, grant }: Call<typeof revokeToken>): Promise<Answer<typeof revokeToken>> {
    const id = params.id.toLowerCase();
    if (id === this.tokens.admin?.id)
      throw new Problem(409, 'That is the admin token. Replace ECONOMIZER_ADMIN_TOKEN, or the file `admin-token`.');
    const token = (await this.tokens.valid()).find((each) => each.id === id);
    if (!token) throw new Problem(404, `No valid token has the id ${params.id}. See \`economizer token list\`.`);
    const revoked = await this.tokens.revoke(
      (each) => each.id === id || (query.cascade === true && cameFrom(each, id)),
      grant.actor,
    );
    return {
      ...token,
      revokedWithIt: revoked.filter((each) => each.id !== id),
      stillValid: (await this.tokens.valid()).filter((each) => cameFrom(each, id)),
    };
  }

  @Serves(revokeIssued, { selfAudited: true })
  async revokeIssued(@Called() { query, grant }: Call<typeof revokeIssued>): Promise<Answer<typeof revokeIssued>> {
    const tokens = await this.tokens.revoke((token) => cameFrom(token, query.issuedBy, query.since), grant.actor);
    if (tokens.length === 0)
      throw new Problem(
        404,
        `No valid token came from ${query.issuedBy}${query.since ? ` since ${query.since}` : ''}. See \`economizer token list\`.`,
      );
    return { tokens };
  }
}
