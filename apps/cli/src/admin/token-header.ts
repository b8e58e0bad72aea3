import { findConnection } from '@economizer/adapter/connection';
import { currentToken } from '@economizer/adapter/service/http';

/** Prints no header for a person who has not logged in, so that their agent goes on without complaint. */
export async function printHeader(): Promise<void> {
  const token = await currentToken(findConnection(), 5_000);
  console.log(JSON.stringify(token ? { Authorization: `Bearer ${token}` } : {}));
}
