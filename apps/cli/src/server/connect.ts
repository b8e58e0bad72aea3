import { findConnection } from '@economizer/adapter/connection';
import { within } from '@economizer/network/deadline';
import { currentToken } from '@economizer/adapter/service/http';
import type { ApiClient } from '@economizer/network/api-client';
import { clientOf } from './client';

/** For GitHub Actions to give a token. Its request alone would not keep the process alive. */
const tokenMs = 15_000;

/** A client for reports and administration. It prefers the admin token where both are set. */
export function connect(): ApiClient {
  const { ECONOMIZER_ADMIN_TOKEN: admin, ECONOMIZER_TOKEN: own } = process.env;
  const connection = findConnection({ ...process.env, ECONOMIZER_TOKEN: admin?.trim() ? admin : own });
  // Either fault would otherwise read as a server that is down.
  if (!/^https?:\/\//i.test(connection.url))
    throw new Error(`ECONOMIZER_URL must begin with http:// or https://, and is ${connection.url}.`);
  if (/[^ -~]/.test(connection.token ?? ''))
    throw new Error('The token has a character that no token has. Copy it again.');
  return clientOf(connection.url, () => within(2 * tokenMs, currentToken(connection, tokenMs)));
}
