import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { adminGrant, type Grant } from '@economizer/contracts/access';
import {
  type Issuer,
  type OrganisationEvent,
  organisationStream,
  type Token,
} from '@economizer/contracts/organisation';
import { Organisation } from '@economizer/runtime/organisation';
import { Config } from '@economizer/platform/service/config';
import { Streams } from '@economizer/platform/streams/streams';
import { Problem } from '../http/problem';
import { browserPrefix, withBrowsers } from './lineage';
import { hashOfSecret, type Principal, idOfAdminSecret, newSecret } from './secrets';

export type Issued = Token & { token: string };

interface Order {
  grant: Grant;
  lifeMs: number;
  /** Absent for a person who signed in through the OIDC provider. */
  issuers: Issuer[];
  idPrefix?: string;
}

/** Issues, finds and revokes tokens. */
@Injectable()
export class Tokens {
  /** The token in ECONOMIZER_ADMIN_TOKEN, which is not stored. */
  readonly admin?: Principal;
  private readonly adminHash?: string;

  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Config) { values: { ECONOMIZER_ADMIN_TOKEN: secret } }: Config,
  ) {
    if (!secret) return;
    this.admin = { id: idOfAdminSecret(secret), grant: adminGrant, expiresAt: Infinity };
    this.adminHash = hashOfSecret(secret);
  }

  /** From memory. It may have expired. */
  find(hashed: string): Principal | undefined {
    if (hashed === this.adminHash) return this.admin;
    const token = this.organisation.state.tokens.get(hashed);
    return token && !this.isOfFormerAdmin(token) ? token : undefined;
  }

  /** Oldest first. */
  async valid(): Promise<Token[]> {
    await this.organisation.refresh();
    const stored = [...this.organisation.state.tokens.values()];
    return stored.filter((token) => token.expiresAt > Date.now() && !this.isOfFormerAdmin(token));
  }

  async issue({ grant, lifeMs, issuers, idPrefix = '' }: Order): Promise<Issued> {
    const secret = newSecret();
    const issuedAt = Date.now();
    const id = idPrefix + randomBytes(6).toString('hex');
    const token = { id, grant, issuedAt, expiresAt: Math.round(issuedAt + lifeMs), issuers };
    const [issuer] = issuers;
    await this.change(issuer?.actor ?? grant.actor, (valid) => {
      if (issuer) {
        const parent = [this.admin, ...valid].find((each) => each?.id === issuer.id);
        if (!parent) throw new Problem(401, 'The token that this came from has expired, or was revoked or replaced.');
        // Else a browser could renew itself for ever.
        if (idPrefix === browserPrefix) token.expiresAt = Math.min(token.expiresAt, parent.expiresAt);
      }
      return [{ type: 'token-issued', token, hash: hashOfSecret(secret) }];
    });
    return { ...token, token: secret };
  }

  /** Also ends the browser sessions that the tokens began. `by` is the actor whom the audit log names. */
  async revoke(which: (token: Token) => boolean, by: string): Promise<Token[]> {
    // After a write conflict, some of these events may be stored already.
    const revoked = new Map<string, Token>();
    await this.change(by, (valid) =>
      withBrowsers(valid, which).map((token) => {
        revoked.set(token.id, token);
        return { type: 'token-revoked', id: token.id };
      }),
    );
    return [...revoked.values()];
  }

  /** Decides at the stream's head, so that no replica issues a token between a revocation's reading and its writing. */
  private async change(actor: string, decide: (valid: Token[]) => OrganisationEvent[]): Promise<void> {
    await this.streams.update(organisationStream, async () =>
      decide(await this.valid()).map((event) => ({ event, actor })),
    );
    await this.organisation.refresh();
  }

  /** Sessions started with the admin token end when it is replaced. No event records that, so it is checked here. */
  private isOfFormerAdmin({ grant, issuers }: Token): boolean {
    return grant.actor === adminGrant.actor && !(this.admin && issuers?.at(-1)?.id === this.admin.id);
  }
}
