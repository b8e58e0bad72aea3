import { parseJson } from '@economizer/contracts/json';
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

/** On `node:http`, since `fetch` takes longer to load than all else that precedes the agent's start. */
export async function request(connection: Connection, wanted: HttpRequest): Promise<HttpAnswer> {
  const { path, body, etag, timeoutMs } = wanted;
  const { url } = connection;
  const token = await currentToken(connection, timeoutMs);
  const client = /^https:/i.test(url) ? await import('node:https') : await import('node:http');
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
    ...(etag && { 'if-none-match': etag }),
  };
  let timer: NodeJS.Timeout | undefined;
  return new Promise<HttpAnswer>((resolve, reject) => {
    const outgoing = client.request(
      url + path,
      { method: body ? 'POST' : 'GET', headers, agent: false },
      (response) => {
        let text = '';
        response.setEncoding('utf8').on('error', reject);
        response.on('data', (chunk: string) => {
          text += chunk;
          if (text.length > maxAnswerChars) outgoing.destroy(new Error('the answer is too long'));
        });
        response.on('end', () => {
          const retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
          resolve({
            status: response.statusCode ?? 0,
            etag: response.headers.etag,
            retryAfterMs,
            json: parseJson(text),
          });
        });
      },
    );
    // Whoever waits for the answer keeps the process alive; a request that nobody waits for must not.
    timer = setTimeout(() => outgoing.destroy(new Error('no answer in time')), timeoutMs).unref();
    outgoing.on('socket', (socket) => socket.unref());
    outgoing.on('error', reject).end(body);
  }).finally(() => clearTimeout(timer));
}

/** The detail of an RFC 9457 error. Undefined for any other answer, such as a proxy's error page. */
export function problemOf({ status, json }: HttpAnswer): string | undefined {
  return isFields(json) && json.status === status && typeof json.detail === 'string' ? json.detail : undefined;
}
