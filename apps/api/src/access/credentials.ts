import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Grant } from '@economizer/contracts/access';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { Problem } from '../http/problem';
import { JobTokens } from './jobs/job-tokens';
import { hashOfSecret, type Holder } from './secrets';
import { Tokens } from './tokens';

const renew = 'Run `economizer login`, or ask an admin for a new one.';

/** Turns an Authorization header into a grant. */
@Injectable()
export class Credentials {
  /** By header, so that a lookup hashes and verifies nothing. Every CI job brings new ones. */
  private readonly accepted = new LRUCache<string, Holder>({
    maxSize: 32_000_000,
    sizeCalculation: (_, header) => header.length + 400,
  });

  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(JobTokens) private readonly jobs: JobTokens,
    @Inject(Tokens) private readonly tokens: Tokens,
  ) {
    jobs.onNewKeys = () => this.accepted.clear();
    organisation.onChange(({ type }) => {
      if (type === 'token-revoked') this.accepted.clear();
    });
  }

  /** For a header that `check` has accepted and that is still good. */
  known(header = ''): Grant | undefined {
    return this.remembered(header)?.grant;
  }

  async check(header = ''): Promise<Holder> {
    return this.remembered(header) ?? this.verify(header);
  }

  private remembered(header: string): Holder | undefined {
    const holder = this.accepted.get(header);
    return holder && holder.expiresAt > Date.now() ? holder : undefined;
  }

  private async verify(header: string): Promise<Holder> {
    const secret = /^bearer +(\S+)$/i.exec(header)?.[1];
    if (!secret) throw new Problem(401, 'A bearer token is needed. Set ECONOMIZER_TOKEN, or run `economizer login`.');
    if (!this.organisation.loaded) throw new Problem(503, 'The service is starting. Try again.');
    const hashed = hashOfSecret(secret);
    let holder = this.tokens.find(hashed);
    if (!holder && secret.includes('.')) holder = await this.jobs.verify(secret);
    else if (!holder) {
      // Another replica may have issued it a moment ago.
      await this.organisation.catchUp();
      // Nothing is awaited from here on, or a revocation could pass between reading the token and remembering it.
      holder = this.tokens.find(hashed);
    }
    if (!holder) throw new Problem(401, `The token is unknown, expired or revoked. ${renew}`);
    if (holder.expiresAt <= Date.now()) throw new Problem(401, `The token has expired. ${renew}`);
    if (header === `Bearer ${secret}`) this.accepted.set(header, holder);
    return holder;
  }
}
