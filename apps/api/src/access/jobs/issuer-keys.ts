import { createLocalJWKSet, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { Problem } from '../../http/problem';
import { secureUrl } from '../settings';

const fetchMs = 5_000;
/** A withdrawn key is accepted for about this long. */
const freshMs = 10 * 60_000;
/** Tokens that name unknown keys cause at most one fetch in this time. */
const quietMs = 5_000;

const discoverySchema = z.object({ jwks_uri: secureUrl });

/** An issuer's public keys, in memory. Unlike jose's remote set, it keeps the last ones while the issuer is away. */
export class IssuerKeys {
  private held?: { text: string; find: JWTVerifyGetKey };
  private fetchedAt = 0;
  private triedAt = 0;
  private asked?: { at: number; done: Promise<unknown> };

  constructor(
    private readonly issuer: string,
    private readonly onChange: () => void,
  ) {}

  readonly find: JWTVerifyGetKey = async (header, token) => {
    const known = await Promise.resolve(this.held?.find(header, token)).catch(() => undefined);
    if (known) return known;
    if (!this.asked || Date.now() - this.asked.at > quietMs)
      this.asked = { at: Date.now(), done: this.fetch().catch(() => undefined) };
    await this.asked.done;
    if (!this.held) throw new Problem(503, `The keys of ${this.issuer} could not be fetched. Try again.`);
    return this.held.find(header, token);
  };

  async refresh(): Promise<void> {
    if (Date.now() - this.fetchedAt < freshMs || Date.now() - this.triedAt < 2 * fetchMs) return;
    await this.fetch();
  }

  private async fetch(): Promise<void> {
    this.triedAt = Date.now();
    const discovery = await fetchJson(`${this.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const keys = await fetchJson(discoverySchema.parse(discovery).jwks_uri);
    const text = JSON.stringify(keys);
    if (text !== this.held?.text) {
      this.held = { text, find: createLocalJWKSet(keys as JSONWebKeySet) };
      this.onChange();
    }
    this.fetchedAt = Date.now();
  }
}

async function fetchJson(url: string): Promise<unknown> {
  const response = await fetch(url, { signal: AbortSignal.timeout(fetchMs), redirect: 'error' });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.json();
}
