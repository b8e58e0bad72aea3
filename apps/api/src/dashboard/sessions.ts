import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { signInCodeMinutes } from '@economizer/contracts/api/dashboard';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { Documents } from '@economizer/platform/ports';
import { hashOfSecret, newSecret } from '../access/credentials';
import { Problem } from '../http/problem';

const shelf = 'sign-in-codes';
const sessionMs = 12 * 3_600_000;
const idPrefix = 'session-';

interface Code {
  grant: Grant;
  expiresAt: number;
}

/** Signs browsers in through links. A link may end up in a log or a history, so its code works once and briefly. */
@Injectable()
export class Sessions {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  async codeFor(grant: Grant): Promise<string> {
    const now = Date.now();
    const expired = (await this.documents.list<Code>(shelf)).filter(({ value }) => value.expiresAt <= now);
    await Promise.all(expired.map(({ key }) => this.documents.remove(shelf, key)));
    const code = randomBytes(24).toString('base64url');
    const value: Code = { grant, expiresAt: now + signInCodeMinutes * 60_000 };
    await this.documents.put(shelf, { key: hashOfSecret(code), revision: 1, value });
    return code;
  }

  /** A session is a token like any other: listed, audited and revocable. */
  async start(code: string): Promise<{ token: string; expiresAt: number }> {
    const issuedAt = Date.now();
    const stored = await this.documents.get<Code>(shelf, hashOfSecret(code));
    // Only one caller, on whichever replica, can store the second revision.
    if (!stored || stored.value.expiresAt <= issuedAt || !(await this.documents.put(shelf, { ...stored, revision: 2 })))
      throw new Problem(401, 'This sign-in link was used already or has expired. `economizer dashboard` makes a new one.');
    const { grant } = stored.value;
    const secret = newSecret();
    const token = { id: idPrefix + randomBytes(6).toString('hex'), grant, issuedAt, expiresAt: issuedAt + sessionMs };
    await this.organisation.append({ type: 'token-issued', token, hash: hashOfSecret(secret) }, grant.actor);
    return { token: secret, expiresAt: token.expiresAt };
  }

  /** Any other token may be in use elsewhere, and stays good. */
  async end(secret: string): Promise<boolean> {
    const token = this.organisation.state.tokens.get(hashOfSecret(secret));
    if (!token?.id.startsWith(idPrefix)) return false;
    await this.organisation.append({ type: 'token-revoked', id: token.id }, token.grant.actor);
    return true;
  }
}
