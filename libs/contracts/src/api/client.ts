import type { Answer, Input, ProblemDetails, Route } from './route';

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

/** Calls any route with its own types, from Node or a browser. */
export class ApiClient {
  constructor(
    readonly url: string,
    /** A function is asked anew for each request. */
    private readonly token?: string | (() => Promise<string | undefined>),
  ) {}

  async call<R extends Route>(route: R, input: Input<R>, signal?: AbortSignal): Promise<Answer<R>> {
    const response = await this.open(route, input, signal);
    return (await (route.contentType ? response.text() : response.json())) as Answer<R>;
  }

  /** For an answer that is read as a stream. */
  async open<R extends Route>(route: R, input: Input<R>, signal?: AbortSignal): Promise<Response> {
    const { params = {}, query = {}, body } = input as AnyInput;
    const path = route.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));

    const token = typeof this.token === 'function' ? await this.token() : this.token;
    const response = await fetch(`${this.url}${path}${search.size > 0 ? '?' : ''}${search.toString()}`, {
      method: route.method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      signal,
    }).catch(() => {
      const fix = 'Start one with `economizer serve`, or set ECONOMIZER_URL.';
      throw new ApiError(undefined, `No Economizer server answers at ${this.url || 'this address'}. ${fix}`);
    });
    if (!response.ok) {
      const problem = (await response.json().catch(() => ({}))) as Partial<ProblemDetails>;
      throw new ApiError(response.status, problem.detail ?? `${this.url} answered ${response.status}.`);
    }
    return response;
  }
}
