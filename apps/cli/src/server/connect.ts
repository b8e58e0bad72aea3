import { findConnection } from '@economizer/adapter/connection';
import { ApiClient } from '@economizer/contracts/api/client';

/** A client for reports and administration. It prefers the admin token where both are set. */
export function connect(): ApiClient {
  const { ECONOMIZER_ADMIN_TOKEN: admin, ECONOMIZER_TOKEN: own } = process.env;
  const { url, token } = findConnection({ ...process.env, ECONOMIZER_TOKEN: admin?.trim() ? admin : own });
  return new ApiClient(url, token);
}
