import { readFileSync } from 'node:fs';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import type { HttpAnswer, HttpRequest } from './http';

type Ask = (connection: Connection, wanted: HttpRequest) => Promise<HttpAnswer>;

/** GitHub's tokens last five minutes. */
const reuseMs = 2 * 60_000;

/** In memory only: on a runner that keeps its disk, the next job may be a pull request's. */
let minted: { key: string; at: number; token: Promise<string> } | undefined;

/** The token to send now. */
export async function bearerOf(
  { token, source }: Connection,
  ask: Ask,
  timeoutMs: number,
): Promise<string | undefined> {
  if (!source) return token;
  if ('file' in source) return tokenIn(source.file);
  const key = JSON.stringify(source);
  if (minted?.key !== key || Date.now() - minted.at > reuseMs) {
    const asking = ask(source, { path: '', timeoutMs }).then(({ status, json }) => {
      if (isFields(json) && typeof json.value === 'string') return json.value;
      throw new Error(`GitHub Actions answered ${status} when asked for a token`);
    });
    minted = { key, at: Date.now(), token: asking };
    asking.catch(() => (minted = undefined));
  }
  return minted.token;
}

/** Read for each request, since Kubernetes replaces the file before its token expires. */
function tokenIn(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new Error(`ECONOMIZER_TOKEN_FILE cannot be read: ${(error as Error).message}`, { cause: error });
  }
}
