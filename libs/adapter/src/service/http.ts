import { readFileSync } from 'node:fs';
import { parseJson } from '@economizer/format/json';
import { sendRequest } from '@economizer/network/request';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';

export interface HttpAnswer {
  status: number;
  etag?: string;
  retryAfterMs?: number;
  /** Undefined where the body is no JSON. */
  json: unknown;
}

export interface HttpRequest {
  path: string;
  /** JSON. With it the request is a POST. */
  body?: string;
  etag?: string;
  timeoutMs: number;
}

const maxAnswerChars = 2 ** 21;

/** GitHub's tokens last five minutes. */
const reuseMs = 2 * 60_000;

/** In memory only: on a runner that keeps its disk, the next job may be a pull request's. */
let minted: { key: string; at: number; token: Promise<string> } | undefined;

/** The token to send now. */
export async function currentToken({ token, source }: Connection, timeoutMs: number): Promise<string | undefined> {
  if (!source) return token;
  if ('file' in source) return tokenIn(source.file);
  const key = JSON.stringify(source);
  if (minted?.key !== key || Date.now() - minted.at > reuseMs) {
    const asking = mintToken(source, timeoutMs);
    minted = { key, at: Date.now(), token: asking };
    asking.catch(() => (minted = undefined));
  }
  return minted.token;
}

/** Asks GitHub Actions for a new token. */
export async function mintToken(source: Connection, timeoutMs: number): Promise<string> {
  const { status, json } = await request(source, { path: '', timeoutMs });
  if (isFields(json) && typeof json.value === 'string') return json.value;
  throw new Error(`GitHub Actions answered ${status} when asked for a token`);
}

/** Read for each request, since Kubernetes replaces the file before its token expires. */
function tokenIn(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new Error(`ECONOMIZER_TOKEN_FILE cannot be read: ${(error as Error).message}`, { cause: error });
  }
}

export async function request(connection: Connection, wanted: HttpRequest): Promise<HttpAnswer> {
  const { path, body, etag, timeoutMs } = wanted;
  const { url } = connection;
  const token = await currentToken(connection, timeoutMs);
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
    ...(etag && { 'if-none-match': etag }),
  };
  // Whoever waits for the answer keeps the process alive; a request that nobody waits for must not.
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    const options = { method: body ? 'POST' : 'GET', headers, body, signal, agent: false };
    const response = await sendRequest(url + path, options, (outgoing) =>
      outgoing.on('socket', (socket) => socket.unref()),
    );
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk as string;
      if (text.length > maxAnswerChars) throw new Error('the answer is too long');
    }
    const retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
    return { status: response.statusCode ?? 0, etag: response.headers.etag, retryAfterMs, json: parseJson(text) };
  } catch (error) {
    throw signal.aborted ? new Error('no answer in time') : error;
  }
}

/** The detail of an RFC 9457 error. Undefined for any other answer, such as a proxy's error page. */
export function problemOf({ status, json }: HttpAnswer): string | undefined {
  return isFields(json) && json.status === status && typeof json.detail === 'string' ? json.detail : undefined;
}

/** Leaves out what is empty. */
export function queryOf(parameters: Record<string, string | undefined>): string {
  return Object.entries(parameters)
    .flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : []))
    .join('&');
}
