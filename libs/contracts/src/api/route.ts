import type { z } from 'zod';
import type { Role } from '../access';

/** One REST operation. The api's routing, access check, validation and OpenAPI page, and every client, come from it. */
export interface Route {
  method: 'GET' | 'POST' | 'DELETE';
  /** With `:name` for each of `params`. */
  path: string;
  summary: string;
  /**
   * Who may call it. A `repo` in the query or body, or a pattern `repos`, must also be within the caller's patterns,
   * and an admin route without either needs the pattern `*`, unless it checks an id's repositories itself. A route that
   * lists repositories filters them itself.
   */
  access: Role | readonly Role[] | 'public';
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  response: z.ZodType;
  /** Of the response, where it is text and not JSON. */
  contentType?: string;
}

type Parts<R extends Route> = keyof R & ('params' | 'query' | 'body');

/** What a client passes. */
export type Input<R extends Route> = { [Part in Parts<R>]: z.input<R[Part]> };

/** What a handler gets. */
export type ParsedInput<R extends Route> = { [Part in Parts<R>]: z.output<R[Part]> };

export type Answer<R extends Route> = z.output<R['response']>;

/** An error, as RFC 9457 has it. */
export interface ProblemDetails {
  type: string;
  title: string;
  status: number;
  detail: string;
}
