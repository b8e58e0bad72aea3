// For a plugin inside an agent that calls its model with `fetch`. It is bundled into that plugin.
import { parseJson } from '@economizer/format/json';
import { type Fields, fields } from '@economizer/traces/fields';

export interface JsonRequest {
  url: string;
  body: Fields;
  /** Sends it with another body. It is also aborted by this signal. */
  send: (body: Fields, signal?: AbortSignal) => Promise<Response>;
}

/** Shows `intercept` each JSON request of the process. Where it gives no response, the request goes as it was made. */
export function interceptRequests(intercept: (request: JsonRequest) => Promise<Response | undefined>): void {
  const { fetch: inner } = globalThis;
  const fetch: typeof inner = async (input, init) => {
    const given = typeof init?.body === 'string' && !(input instanceof Request) ? parseJson(init.body) : undefined;
    if (!init || !given) return inner(input, init);
    const url = (input as string | URL).toString();
    const send: JsonRequest['send'] = (body, ours) => {
      const headers = new Headers(init.headers);
      headers.delete('content-length');
      const signal = ours && init.signal ? AbortSignal.any([ours, init.signal]) : (ours ?? init.signal);
      return inner(url, { ...init, headers, signal, body: JSON.stringify(body) });
    };
    return (await intercept({ url, body: fields(given), send })) ?? inner(input, init);
  };
  globalThis.fetch = Object.assign(fetch, inner);
}
