import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { Token } from '@economizer/contracts/organisation';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { hashOfSecret, newSecret } from './secrets';

export type Issued = Token & { token: string };

/** Issues and revokes tokens. `by` is the actor whom the audit log names. */
@Injectable()
export class Tokens {
  constructor(@Inject(Organisation) private readonly organisation: Organisation) {}

  async issue(grant: Grant, lifeMs: number, by: string, idPrefix = ''): Promise<Issued> {
    const secret = newSecret();
    const issuedAt = Date.now();
    const id = idPrefix + randomBytes(6).toString('hex');
    const token = { id, grant, issuedAt, expiresAt: Math.round(issuedAt + lifeMs) };
    await this.organisation.append({ type: 'token-issued', token, hash: hashOfSecret(secret) }, by);
    return { ...token, token: secret };
  }

  async valid(): Promise<Token[]> {
    await this.organisation.refresh();
    return [...this.organisation.state.tokens.values()].filter(({ expiresAt }) => expiresAt > Date.now());
  }

  async revoke(which: (token: Token) => boolean, by: string): Promise<Token[]> {
    const tokens = (await this.valid()).filter(which);
    for (const { id } of tokens) await this.organisation.append({ type: 'token-revoked', id }, by);
    return tokens;
  }
}
