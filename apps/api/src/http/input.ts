import type { FastifyRequest } from 'fastify';
import type { Route } from '@economizer/contracts/api/route';
import { describeFaults } from '@economizer/contracts/faults';
import { limits } from '@economizer/contracts/limits';
import { Problem } from './problem';

export type AnyInput = Partial<Record<'params' | 'query' | 'body', Record<string, unknown>>>;

const utf8 = new TextDecoder();

/** The parts of a request that its route names, checked against their schemas. */
export function inputOf(request: FastifyRequest, route: Route): AnyInput {
  const input: AnyInput = {};
  for (const part of ['params', 'query', 'body'] as const) {
    const parsed = route[part]?.safeParse(part === 'body' ? jsonOf(request.body as Buffer | undefined) : request[part]);
    if (parsed?.success === false) throw new Problem(400, describeFaults(parsed.error, part));
    input[part] = parsed?.data as Record<string, unknown> | undefined;
  }
  return input;
}

function jsonOf(body: Buffer | undefined): unknown {
  if (!body?.length) return {};
  if (body.length > limits.requestBytes)
    throw new Problem(413, `This request may have at most ${limits.requestBytes} bytes.`);
  let json: unknown;
  try {
    json = JSON.parse(utf8.decode(body));
  } catch {
    throw new Problem(400, 'The body is not JSON in UTF-8.');
  }
  if (nestsDeeper(json, limits.nesting)) throw new Problem(413, `JSON may nest at most ${limits.nesting} levels deep.`);
  return json;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}
