import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { adminGrant, type Grant } from '@economizer/contracts/access';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { Config } from '@economizer/platform/service/config';
import { Problem } from '../http/problem';
import { JobTokens } from './jobs/job-tokens';
import { hashOfSecret, type Holder } from './secrets';

const renew = 'Run `economizer login`, or ask an admin for a new one.';

/** Turns an Authorization header into a grant. */
@Injectable()
export class Credentials {
  private readonly adminHash?: string;
  /** By header, so that a lookup hashes and verifies nothing. Every CI job brings new ones. */
  private readonly accepted = new LRUCache<string, Holder>({
    maxSize: 32_000_000,
    sizeCalculation: (_, header) => header.length + 400,
  });

  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(JobTokens) private readonly jobs: JobTokens,
    @Inject(Config) config: Config,
  ) {
    const { ECONOMIZER_ADMIN_TOKEN: admin } = config.values;
    this.adminHash = admin && hashOfSecret(admin);
    jobs.onNewKeys = () => this.accepted.clear();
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
    const { tokens } = this.organisation.state;
    const hashed = hashOfSecret(secret);
    let holder: Holder | undefined;
    if (hashed === this.adminHash) holder = { grant: adminGrant, expiresAt: Infinity };
    else if (secret.includes('.')) holder = await this.jobs.verify(secret);
    else {
      // Another replica may have issued it a moment ago.
      if (!tokens.has(hashed)) await this.organisation.catchUp();
      // Nothing is awaited from here on, or a revocation could pass between reading the token and remembering it.
      holder = tokens.get(hashed);
    }
    if (!holder) throw new Problem(401, `The token is unknown, expired or revoked. ${renew}`);
    if (holder.expiresAt <= Date.now()) throw new Problem(401, `The token has expired. ${renew}`);
    if (header === `Bearer ${secret}`) this.accepted.set(header, holder);
    return holder.grant;
  }
}
