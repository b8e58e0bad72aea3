import { hash, randomBytes, scryptSync } from 'node:crypto';
import type { Token } from '@economizer/contracts/organisation';

/** An authenticated caller. */
export type Principal = Omit<Token, 'issuedAt'>;

export function newSecret(): string {
  return `eco_${randomBytes(32).toString('base64url')}`;
}

/** Secrets are random and long, so a fast hash is enough, and comparing hashes leaks nothing by its timing. */
export function hashOfSecret(secret: string): string {
  return hash('sha256', secret);
}

/**
 * An id for the admin token: equal on all replicas, and new when the secret changes. The secret may be weak, so the
 * hash is slow.
 */
export function idOfAdminSecret(secret: string): string {
  return `admin-${scryptSync(secret, 'economizer admin token', 4).toString('hex')}`;
}
