import { hash, randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { adminGrant, type Grant } from '@economizer/contracts/access';
import type { Token } from '@economizer/contracts/organisation';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { Config } from '@economizer/platform/service/config';
import { Problem } from '../http/problem';

type Holder = Pick<Token, 'grant' | 'expiresAt'>;

export function newSecret(): string {
  return `eco_${randomBytes(32).toString('base64url')}`;
}

/** Secrets are random and long, so a fast hash is enough, and comparing hashes leaks nothing by its timing. */
export function hashOfSecret(secret: string): string {
  return hash('sha256', secret);
}

/** Turns an Authorization header into a grant. */
@Injectable()
export class Credentials {
  private readonly adminHash?: string;
  /** By header, so that a lookup hashes nothing. */
  private readonly accepted = new Map<string, Holder>();

  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Config) config: Config,
  ) {
    const { ECONOMIZER_ADMIN_TOKEN: admin } = config.values;
    this.adminHash = admin && hashOfSecret(admin);
    organisation.onChange(({ type }) => {
      if (type === 'token-revoked') this.accepted.clear();
    });
  }

  /** For a header that `check` has accepted and that is still good. */
  known(header = ''): Grant | undefined {
    const holder = this.accepted.get(header);
    return holder && holder.expiresAt > Date.now() ? holder.grant : undefined;
  }

  check(header = ''): Promise<Grant> {
    const known = this.known(header);
    return known ? Promise.resolve(known) : this.verify(header);
  }

  private async verify(header: string): Promise<Grant> {
    const secret = /^bearer +(\S+)$/i.exec(header)?.[1];
    if (!secret) throw new Problem(401, 'A bearer token is needed. Set ECONOMIZER_TOKEN, or run `economizer login`.');
    if (!this.organisation.loaded) throw new Problem(503, 'The service is starting. Try again.');
    const holder = await this.holderOf(secret);
    if (!holder) throw new Problem(401, 'The token is unknown or was revoked. Ask an admin for a new one.');
    if (holder.expiresAt <= Date.now()) throw new Problem(401, 'The token has expired. Ask an admin for a new one.');
    if (header === `Bearer ${secret}`) this.accepted.set(header, holder);
    return holder.grant;
  }

  private async holderOf(secret: string): Promise<Holder | undefined> {
    const hashed = hashOfSecret(secret);
    if (hashed === this.adminHash) return { grant: adminGrant, expiresAt: Infinity };
    const { tokens } = this.organisation.state;
    // Another replica may have issued it a moment ago.
    if (!tokens.has(hashed)) await this.organisation.catchUp();
    return tokens.get(hashed);
  }
}
