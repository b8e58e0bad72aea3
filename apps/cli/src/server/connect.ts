import { findConnection } from '@economizer/adapter/connection';
import { within } from '@economizer/adapter/deadline';
import { currentToken } from '@economizer/adapter/service/http';
import { ApiClient } from '@economizer/contracts/api/client';

/** For GitHub Actions to give a token. Its request alone would not keep the process alive. */
const tokenMs = 15_000;

/** A client for reports and administration. It prefers the admin token where both are set. */
export function connect(): ApiClient {
  const { ECONOMIZER_ADMIN_TOKEN: admin, ECONOMIZER_TOKEN: own } = process.env;
  const connection = findConnection({ ...process.env, ECONOMIZER_TOKEN: admin?.trim() ? admin : own });
  return new ApiClient(connection.url, () => within(2 * tokenMs, currentToken(connection, tokenMs)));
}
