import { Inject, Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { isLocal } from '@economizer/network/loopback';
import { beginSignIn, finishSignIn } from '@economizer/contracts/api/sign-in';
import { hashOf } from '@economizer/contracts/hash';
import { nameSchema } from '@economizer/contracts/names';
import { Problem } from '../../http/problem';
import { AccessSettings } from '../settings';

const timeoutSeconds = 10;
const overage =
  'You are in too many groups for the identity provider to list them (group overage), so your rights are unknown. ' +
  'Ask an admin to have it send only the groups assigned to this application, or app roles.';

export interface Identity {
  /** Stable for the person: addresses and user names can change hands. */
  id: string;
  names: string[];
  /** What reports call the person, if they show names. */
  shownName?: string;
  groups: string[];
}

/** State, nonce and PKCE verifier all follow from one secret that only the browser holds. */
const checksOf = (secret: string): Record<'state' | 'nonce' | 'verifier', string> => ({
  state: hashOf('state', secret),
  nonce: hashOf('nonce', secret),
  verifier: secret,
});

const textsIn = (...claims: unknown[]): string[] => claims.flat().filter((each) => typeof each === 'string');

/** The company's OIDC provider, by the authorization code flow. Its own tokens are used once and never kept. */
@Injectable()
export class Provider {
  /** Null where no provider is set. */
  readonly signInUrl: string | null;
  private readonly callbackUrl: string;
  private discovered?: oidc.Configuration;

  constructor(@Inject(AccessSettings) private readonly settings: AccessSettings) {
    const { ECONOMIZER_OIDC_ISSUER: issuer, ECONOMIZER_PUBLIC_URL: publicUrl = '' } = settings.values;
    this.signInUrl = issuer ? publicUrl + beginSignIn.path : null;
    this.callbackUrl = publicUrl + finishSignIn.path;
  }

  async authorizationUrl(secret: string): Promise<string> {
    const { state, nonce, verifier } = checksOf(secret);
    const scopes = new Set(['openid', ...this.settings.values.ECONOMIZER_OIDC_SCOPES.split(/[\s,]+/)]);
    return oidc.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: this.callbackUrl,
      scope: [...scopes].join(' '),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** `address` is the callback's, as the browser asked for it. */
  async identify(secret: string, address: string): Promise<Identity> {
    const { state, nonce, verifier } = checksOf(secret);
    const configuration = await this.configuration();
    const current = new URL(this.callbackUrl + new URL(address, this.callbackUrl).search);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await oidc.authorizationCodeGrant(configuration, current, checks);
    const signed = tokens.claims();
    if (!signed) throw new Error('the provider gave no ID token');

    const { ECONOMIZER_OIDC_GROUPS: rules, ECONOMIZER_OIDC_GROUPS_CLAIM: groups } = this.settings.values;
    // Some providers put these in the ID token, and others only in their user info.
    const isShort = !(signed.email ?? signed.preferred_username) || (rules.length > 0 && !signed[groups]);
    const more =
      isShort && configuration.serverMetadata().userinfo_endpoint
        ? await oidc.fetchUserInfo(configuration, tokens.access_token, signed.sub)
        : {};
    const claims: Record<string, unknown> = { ...more, ...signed };
    // Past 200 groups, Microsoft Entra ID sends a pointer to them in their place. That must not count as "no groups".
    const isOverage = claims.hasgroups === true || groups in Object(claims._claim_names);
    if (rules.length > 0 && !claims[groups] && isOverage) throw new Problem(403, overage);
    return {
      id: hashOf(signed.iss, signed.sub),
      names: textsIn(claims.sub, claims.email, claims.preferred_username),
      shownName: textsIn(claims.name, claims.email, claims.preferred_username).find(
        (each) => nameSchema.safeParse(each).success,
      ),
      groups: textsIn(claims[groups]),
    };
  }

  private async configuration(): Promise<oidc.Configuration> {
    const { values } = this.settings;
    const {
      ECONOMIZER_OIDC_ISSUER: issuer,
      ECONOMIZER_OIDC_CLIENT_ID: id,
      ECONOMIZER_OIDC_CLIENT_SECRET: secret,
    } = values;
    if (!issuer || !id) throw new Error('this server has no OIDC provider, so ask an admin for a token');
    return (this.discovered ??= await oidc.discovery(new URL(issuer), id, secret, undefined, {
      timeout: timeoutSeconds,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- marked only to stand out; loopback needs no TLS
      execute: isLocal(issuer) ? [oidc.allowInsecureRequests] : [],
    }));
  }
}
