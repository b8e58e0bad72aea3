import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { createLocalJWKSet, decodeJwt, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Problem } from '../../http/problem';
import type { Principal } from '../secrets';
import { AccessSettings, type JobRule } from '../settings';
import { grantOfJob } from './claims';
import { IssuerKeys } from './issuer-keys';

const algorithms = ['RS256', 'RS384', 'RS512', 'PS256', 'ES256', 'ES384', 'ES512', 'EdDSA'];
const skewSeconds = 30;
/** Such a token cannot be revoked, so one that lasts longer counts for this long only. */
const oldestSeconds = 24 * 3_600;

/** Verifies the OIDC tokens of CI jobs and pods. */
@Injectable()
export class JobTokens implements OnModuleInit {
  /** Called when an issuer's keys have changed. */
  onNewKeys?: () => void;
  private readonly fetched = new Map<string, IssuerKeys>();
  private readonly rules: { rule: JobRule; audience: string; key: JWTVerifyGetKey }[];

  constructor(
    @Inject(AccessSettings) { values }: AccessSettings,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {
    this.rules = values.ECONOMIZER_OIDC_JOBS.map((rule) => ({
      rule,
      audience: rule.audience ?? values.ECONOMIZER_PUBLIC_URL ?? '',
      key: rule.jwks ? createLocalJWKSet(rule.jwks) : this.keysOf(rule.issuer).find,
    }));
  }

  onModuleInit(): void {
    for (const [issuer, keys] of this.fetched) {
      const what = `Fetching the keys of ${issuer}`;
      this.background.run(what, () => this.background.sweep(what, () => keys.refresh(), { vital: false }));
    }
  }

  /** A refusal is a 401, on which an adapter keeps its batches: a mended rule then loses nothing. */
  async verify(jwt: string): Promise<Principal> {
    try {
      return await this.holderOf(jwt);
    } catch (error) {
      if (error instanceof Problem) throw error;
      if (error instanceof errors.JWTExpired)
        throw new Problem(401, 'The OIDC token has expired. Ask its issuer for a new one.');
      throw new Problem(401, `The OIDC token is not valid: ${(error as Error).message.slice(0, 200)}.`);
    }
  }

  private async holderOf(jwt: string): Promise<Principal> {
    // Unverified so far: the claims only choose the rule, whose own issuer, keys and audience then decide.
    const claims = decodeJwt(jwt);
    const ofIssuer = this.rules.filter(({ rule }) => rule.issuer === claims.iss);
    if (!ofIssuer[0]) throw new Problem(401, "No rule in ECONOMIZER_OIDC_JOBS names this token's issuer.");
    const meant = ofIssuer.filter(({ audience }) => [claims.aud].flat().includes(audience));
    if (meant.length === 0) throw new Problem(401, `The OIDC token's audience must be ${ofIssuer[0].audience}.`);
    for (const { rule, audience, key } of meant) {
      const grant = grantOfJob(rule, claims);
      if (!grant) continue;
      const { payload } = await jwtVerify<{ exp: number; iat: number }>(jwt, key, {
        issuer: rule.issuer,
        audience,
        algorithms,
        requiredClaims: ['exp'],
        maxTokenAge: oldestSeconds,
        clockTolerance: skewSeconds,
      });
      const expiresAt = (Math.min(payload.exp, payload.iat + oldestSeconds) + skewSeconds) * 1000;
      return { id: grant.actor, grant, expiresAt };
    }
    throw new Problem(401, "No rule in ECONOMIZER_OIDC_JOBS covers this token's repository or service account.");
  }

  private keysOf(issuer: string): IssuerKeys {
    const keys = this.fetched.get(issuer) ?? new IssuerKeys(issuer, () => this.onNewKeys?.());
    this.fetched.set(issuer, keys);
    return keys;
  }
}
