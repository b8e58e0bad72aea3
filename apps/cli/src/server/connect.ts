import { findConnection } from '@economizer/adapter/connection';
import { currentToken } from '@economizer/adapter/service/http';
import { ApiClient } from '@economizer/contracts/api/client';

/** A client for reports and administration. It prefers the admin token where both are set. */
export function connect(): ApiClient {
  const { ECONOMIZER_ADMIN_TOKEN: admin, ECONOMIZER_TOKEN: own } = process.env;
  const connection = findConnection({ ...process.env, ECONOMIZER_TOKEN: admin?.trim() ? admin : own });
  return new ApiClient(connection.url, () => currentToken(connection));
}
