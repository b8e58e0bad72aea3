import { hash, randomBytes } from 'node:crypto';
import type { Token } from '@economizer/contracts/organisation';

/** Whoever shows a good credential. */
export type Holder = Pick<Token, 'grant' | 'expiresAt'>;

export function newSecret(): string {
  return `eco_${randomBytes(32).toString('base64url')}`;
}

/** Secrets are random and long, so a fast hash is enough, and comparing hashes leaks nothing by its timing. */
export function hashOfSecret(secret: string): string {
  return hash('sha256', secret);
}
