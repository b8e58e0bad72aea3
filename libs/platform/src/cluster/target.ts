import { natsOptionsOf } from '@economizer/network/nats-options';
import type { PlatformTarget } from '../ports';
import { Database } from './mongodb/database';
import { redisScheme } from './redis';

export type ClusterTarget = Exclude<PlatformTarget, { dataFolder: string }>;

/** The drivers' own errors quote the URL with its password, and do not say which setting it came from. */
function check(variable: string, example: string, isValid: () => unknown): void {
  try {
    if (isValid()) return;
  } catch {
    // Reported below, without the URL.
  }
  throw new Error(`${variable} must be a URL such as ${example}, with any of :/?#@,% in its password percent-encoded.`);
}

export function checkTarget({ natsUrl, mongodbUrl, redisUrl }: ClusterTarget): void {
  check('ECONOMIZER_NATS_URL', 'nats://user:password@host:4222', () => natsOptionsOf(natsUrl).servers.every(Boolean));
  check('ECONOMIZER_MONGODB_URL', 'mongodb://user:password@host:27017/economizer', () => new Database(mongodbUrl));
  check('ECONOMIZER_REDIS_URL', 'redis://:password@host:6379', () => redisScheme.test(new URL(redisUrl).protocol));
}
