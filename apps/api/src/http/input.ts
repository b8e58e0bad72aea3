import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Route } from '@economizer/contracts/api/route';
import { describeFaults } from '@economizer/format/faults';
import { limits, nestsTooDeep, tooDeep } from '@economizer/contracts/limits';
import { parseJson } from '@economizer/format/json';
import { Problem } from './problem';

export type AnyInput = Partial<Record<'params' | 'query' | 'body', Record<string, unknown>>>;

const utf8 = new TextDecoder();

/** The parts of a request that its route names, checked against their schemas. */
export function inputOf(request: FastifyRequest, route: Route, lenient = false): AnyInput {
  const given = {
    params: request.params,
    query: lenient ? withoutBlanks(request.query as object) : request.query,
    body: route.body && jsonOf(request.body as Buffer | undefined),
  };
  // A misspelt filter would widen a report, or an admin's order, to every repository.
  if (!lenient) refuseUnknown('parameter', given.query, route.query?.shape);
  if (route.access === 'admin' && route.body instanceof z.ZodObject)
    refuseUnknown('field', given.body, route.body.shape);
  const input: AnyInput = {};
  for (const part of ['params', 'query', 'body'] as const) {
    const parsed = route[part]?.safeParse(given[part]);
    if (parsed?.success === false) throw new Problem(400, describeFaults(parsed.error, part));
    input[part] = parsed?.data as Record<string, unknown> | undefined;
  }
  return input;
}

/** A harness that fills in an address from unset variables sends `&workload=`. */
function withoutBlanks(query: object): object {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
}

function refuseUnknown(what: string, given: unknown, shape: object = {}): void {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return;
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(shape, name));
  if (unknown === undefined) return;
  const known = Object.keys(shape).join(', ') || 'none';
  throw new Problem(
    400,
    `There is no ${what} ${JSON.stringify(unknown.slice(0, 50))} here. This route takes: ${known}.`,
  );
}

function jsonOf(body: Buffer | undefined): unknown {
  if (!body?.length) return {};
  if (body.length > limits.requestBytes)
    throw new Problem(413, `This request may have at most ${limits.requestBytes} bytes.`);
  const json = parseJson(utf8.decode(body));
  if (json === undefined) throw new Problem(400, 'The body is not JSON in UTF-8.');
  if (nestsTooDeep(json)) throw new Problem(413, tooDeep);
  return json;
}
