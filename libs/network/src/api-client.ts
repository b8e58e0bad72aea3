import { parseJson } from '@economizer/format/json';
import type { Answer, Input, ProblemDetails, Route } from '@economizer/contracts/api/route';

export class ApiError extends Error {
  constructor(
    /** Absent where the server could not be reached. */
    readonly status: number | undefined,
    message: string,
  ) {
    super(message);
  }
}

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

interface Reply {
  status: number;
  body: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | null;
  arrayBuffer(): Promise<ArrayBuffer>;
}

/** As much of `fetch` as the client needs. */
export type Send = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal?: AbortSignal },
) => Promise<Reply>;

/** A spreadsheet needs the byte-order mark of a CSV file, which `Response.text` would drop. */
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

const textOf = async (reply: Reply): Promise<string> => utf8.decode(await reply.arrayBuffer());

/** Calls any route with its own types, from Node or a browser. */
export class ApiClient {
  constructor(
    readonly url: string,
    /** A function is asked anew for each request. */
    private readonly token?: string | (() => Promise<string | undefined>),
    private readonly send: Send = (address, init) => fetch(address, init),
  ) {}

  async call<R extends Route>(route: R, input: Input<R>, signal?: AbortSignal): Promise<Answer<R>> {
    const reply = await this.open(route, input, signal);
    const text = await textOf(reply);
    const answer = route.contentType ? text : parseJson(text);
    if (answer === undefined) throw this.foreign(reply);
    return answer as Answer<R>;
  }

  /** For an answer that is read as a stream. */
  async open<R extends Route>(route: R, input: Input<R>, signal?: AbortSignal): Promise<Reply> {
    const { params = {}, query = {}, body } = input as AnyInput;
    const path = route.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));

    const token = typeof this.token === 'function' ? await this.token() : this.token;
    const reply = await this.send(`${this.url}${path}${search.size > 0 ? '?' : ''}${search.toString()}`, {
      method: route.method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      signal,
    }).catch((error: unknown) => {
      throw error instanceof ApiError ? error : this.unreached();
    });
    if (reply.status === 200) return reply;
    const problem = parseJson(await textOf(reply).catch(() => '')) as Partial<ProblemDetails> | null | undefined;
    throw problem?.detail ? new ApiError(reply.status, problem.detail) : this.foreign(reply);
  }

  private unreached(): ApiError {
    // Only the dashboard gives no address, and a browser has no variable to set.
    const fix = this.url
      ? 'Start one with `economizer serve`, or set ECONOMIZER_URL.'
      : 'Check your connection, and that the server is running.';
    return new ApiError(undefined, `No Economizer server answers at ${this.url || 'this address'}. ${fix}`);
  }

  /** From a proxy, or from another program on that port. */
  private foreign({ status }: Reply): ApiError {
    return new ApiError(status, `${this.url || 'The server'} answered ${status}, and not as Economizer's api does.`);
  }
}
