import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { ApiClient, type Send } from '@economizer/contracts/api/client';

const silenceMs = 300_000;

/** On `node:http`, since loading `fetch` takes as long as all else that a report does. */
const send: Send = async (url, { body, ...options }) => {
  const { request } = /^https:/i.test(url) ? await import('node:https') : await import('node:http');
  const outgoing = request(url, options).end(body);
  outgoing.setTimeout(silenceMs, () =>
    outgoing.destroy(Object.assign(new Error('it fell silent'), { code: 'ETIMEDOUT' })),
  );
  // Once the answer has begun, a failure reaches whoever reads its body.
  const [response] = (await once(
    outgoing.on('error', () => undefined),
    'response',
  )) as [IncomingMessage];
  const arrayBuffer = async (): Promise<ArrayBuffer> => new Uint8Array(Buffer.concat(await response.toArray())).buffer;
  return { status: response.statusCode ?? 0, body: response, arrayBuffer };
};

export function clientOf(url: string, token?: ConstructorParameters<typeof ApiClient>[1]): ApiClient {
  return new ApiClient(url, token, send);
}
