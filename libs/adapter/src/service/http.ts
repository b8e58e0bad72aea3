import { parseJson } from '@economizer/format/json';
import { sendRequest } from '@economizer/network/request';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import { bearerOf } from './bearer';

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

export function currentToken(connection: Connection, timeoutMs: number): Promise<string | undefined> {
  return bearerOf(connection, request, timeoutMs);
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
