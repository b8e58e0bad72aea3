import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Grant } from '@economizer/contracts/access';
import { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../http/problem';
import { JobTokens } from './jobs/job-tokens';
import { hashOfSecret, type Principal } from './secrets';
import { Tokens } from './tokens';

const renew = 'Run `economizer login`, or ask an admin for a new one.';

/** Turns an Authorization header into a grant. */
@Injectable()
export class Credentials {
  /** Accepted headers, so that a policy lookup needs no hashing or signature check. Every CI job adds one. */
  private readonly accepted = new LRUCache<string, Principal>({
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

  async check(header = ''): Promise<Principal> {
    return this.remembered(header) ?? this.verify(header);
  }

  private remembered(header: string): Principal | undefined {
    const principal = this.accepted.get(header);
    return principal && principal.expiresAt > Date.now() ? principal : undefined;
  }

  private async verify(header: string): Promise<Principal> {
    const secret = /^bearer +(\S+)$/i.exec(header)?.[1];
    if (!secret) throw new Problem(401, 'A bearer token is needed. Set ECONOMIZER_TOKEN, or run `economizer login`.');
    if (!this.organisation.loaded) throw new Problem(503, 'The service is starting. Try again.');
    const hashed = hashOfSecret(secret);
    let principal = this.tokens.find(hashed);
    if (!principal && secret.includes('.')) principal = await this.jobs.verify(secret);
    else if (!principal) {
      // Another replica may have issued it a moment ago.
      await this.organisation.catchUp();
      // Nothing is awaited from here on, or a revocation could pass between reading the token and remembering it.
      principal = this.tokens.find(hashed);
    }
    if (!principal) throw new Problem(401, `The token is unknown, expired or revoked. ${renew}`);
    if (principal.expiresAt <= Date.now()) throw new Problem(401, `The token has expired. ${renew}`);
    if (header === `Bearer ${secret}`) this.accepted.set(header, principal);
    return principal;
  }
}
