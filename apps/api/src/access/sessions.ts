import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { signInCodeMinutes } from '@economizer/contracts/api/dashboard';
import { dayMs } from '@economizer/format/day';
import type { Issuer, Token } from '@economizer/contracts/organisation';
import { Documents } from '@economizer/platform/ports';
import { Problem } from '../http/problem';
import { browserPrefix, terminalPrefix } from './lineage';
import { hashOfSecret, type Principal } from './secrets';
import { AccessSettings } from './settings';
import { type Issued, Tokens } from './tokens';

const collection = 'sign-in-codes';
const browserMs = 12 * 3_600_000;

interface Code {
  grant: Grant;
  expiresAt: number;
  /** For a terminal: the hash of a verifier that only it knows. */
  challenge?: string;
  /** Set where the code was requested with a token, and not through the OIDC provider. */
  issuers?: Issuer[];
}

const isSession = ({ id }: Principal): boolean => id.startsWith(browserPrefix) || id.startsWith(terminalPrefix);

/**
 * Signs browsers and terminals in through codes. A code may end up in a log or a history, so it works once and briefly.
 * A session is a token like any other: listed, audited and revocable.
 */
@Injectable()
export class Sessions {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Tokens) private readonly tokens: Tokens,
    @Inject(AccessSettings) private readonly settings: AccessSettings,
  ) {}

  async codeFor(terms: Omit<Code, 'expiresAt'>): Promise<string> {
    const now = Date.now();
    await this.voidCodes(({ expiresAt }) => expiresAt <= now);
    const code = randomBytes(24).toString('base64url');
    const value: Code = { ...terms, expiresAt: now + signInCodeMinutes * 60_000 };
    await this.documents.put(collection, { key: hashOfSecret(code), revision: 1, value });
    return code;
  }

  async start(code: string): Promise<Pick<Issued, 'token' | 'expiresAt'>> {
    const { grant, issuers = [] } = (await this.redeem(code)) ?? {};
    if (!grant)
      throw new Problem(
        401,
        'This sign-in link was used already or has expired. `economizer dashboard` makes a new one.',
      );
    const { token, expiresAt } = await this.tokens.issue({
      grant,
      issuers,
      lifeMs: browserMs,
      idPrefix: browserPrefix,
    });
    return { token, expiresAt };
  }

  async logIn(code: string, verifier: string): Promise<Issued> {
    const { grant } = (await this.redeem(code, hashOfSecret(verifier))) ?? {};
    if (!grant)
      throw new Problem(401, 'The code is wrong, used or from another sign-in. Run `economizer login` again.');
    const lifeMs = this.settings.values.ECONOMIZER_LOGIN_DAYS * dayMs;
    return this.tokens.issue({ grant, issuers: [], lifeMs, idPrefix: terminalPrefix });
  }

  /** Revokes only a session's token. Any other may be in use elsewhere. */
  async end(principal: Principal): Promise<boolean> {
    if (!isSession(principal)) return false;
    await this.tokens.revoke(({ id }) => id === principal.id, principal.grant.actor);
    return true;
  }

  /** Ends an actor's sessions that hold any other grant than the current one. */
  async endOutdated(actor: string, current?: Grant): Promise<void> {
    const isOutdated = ({ grant }: { grant: Grant }): boolean =>
      grant.actor === actor && !isDeepStrictEqual(grant, current);
    await this.voidCodes(isOutdated);
    await this.tokens.revoke((token) => isSession(token) && isOutdated(token), actor);
  }

  /** Revokes all that an actor holds, codes not yet traded included. */
  async shutOut(actor: string, by: string): Promise<Token[]> {
    await this.voidCodes(({ grant }) => grant.actor === actor);
    return this.tokens.revoke(({ grant }) => grant.actor === actor, by);
  }

  private async redeem(code: string, challenge?: string): Promise<Code | undefined> {
    const stored = await this.documents.get<Code>(collection, hashOfSecret(code));
    if (!stored || stored.value.expiresAt <= Date.now() || stored.value.challenge !== challenge) return undefined;
    // Only one caller, on whichever replica, can store the second revision.
    return (await this.documents.put(collection, { ...stored, revision: 2 })) ? stored.value : undefined;
  }

  private async voidCodes(which: (code: Code) => boolean): Promise<void> {
    const codes = (await this.documents.list<Code>(collection)).filter(({ value }) => which(value));
    await Promise.all(codes.map(({ key }) => this.documents.remove(collection, key)));
  }
}
