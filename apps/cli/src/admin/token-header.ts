import { findConnection } from '@economizer/adapter/connection';
import { currentToken } from '@economizer/adapter/service/http';
import { within } from '@economizer/network/deadline';

const tokenMs = 5_000;

/** Prints no header for a person who has not logged in, so that their agent goes on without complaint. */
export async function printHeader(): Promise<void> {
  const token = await within(2 * tokenMs, currentToken(findConnection(), tokenMs));
  console.log(JSON.stringify(token ? { Authorization: `Bearer ${token}` } : {}));
}
