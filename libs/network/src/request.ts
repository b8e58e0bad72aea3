import type { ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import { proxyFor } from './proxy';

/** The proxy answered, and would not or could not open a tunnel. */
export class TunnelError extends Error {
  constructor(readonly status: number) {
    super(`the proxy answered ${status}`);
  }
}

/**
 * Sends a request, through the environment's proxy if that applies. It is on `node:http`, since `fetch` takes longer to
 * load than all else that precedes an agent's start. Once the answer has begun, a failure reaches whoever reads it.
 */
export async function sendRequest(
  url: string,
  { body, ...options }: RequestOptions & { body?: string },
  prepare: (request: ClientRequest) => void,
): Promise<IncomingMessage> {
  const isSecure = /^https:/i.test(url);
  const client = isSecure ? await import('node:https') : await import('node:http');
  const proxy = proxyFor(url);
  const { signal } = options;
  const agent =
    proxy &&
    (isSecure
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal })
      : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { signal }));
  const request = client.request(url, { ...options, agent: agent ?? options.agent });
  // Left alone, the proxy's refusal would pass for the server's answer.
  request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
    if (statusCode !== 200) request.destroy(new TunnelError(statusCode));
  });
  prepare(request);
  return new Promise((resolve, reject) => request.on('response', resolve).on('error', reject).end(body));
}
