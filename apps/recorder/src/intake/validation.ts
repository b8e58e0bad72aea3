import { z } from 'zod';
import { type Grant, hasRole } from '@economizer/contracts/access';
import { describeFaults } from '@economizer/format/faults';
import { limits, nestsTooDeep, tooDeep } from '@economizer/contracts/limits';
import {
  type Receipt,
  traceBatchSchema,
  traceEventSchema,
  tracePartSchema,
  type TracePart,
} from '@economizer/contracts/trace';
import { parseJson } from '@economizer/format/json';
import type { Organisation } from '@economizer/runtime/organisation';

type Refused = Extract<Receipt, { status: 'refused' }>;

/** Sending the batch again will not help. */
export class Refusal extends Error {
  constructor(
    readonly kind: Refused['cause'],
    detail: string,
  ) {
    super(detail);
  }

  get receipt(): Refused {
    return { status: 'refused', cause: this.kind, detail: this.message };
  }
}

const utf8 = new TextDecoder();
const envelopeSchema = traceBatchSchema.omit({ parts: true });
const [partSchema, eventSchema] = [z.compile(tracePartSchema), z.compile(traceEventSchema)];

export interface Envelope {
  repo: string;
  /** The key that the sender gave, if that is an alias of `repo`. */
  alias?: string;
  json: { parts?: unknown };
}

/** Validates only the repository and the sender's right to it, so that a flood is rejected cheaply. */
export function parseEnvelope(body: Uint8Array, grant: Grant, organisation: Organisation): Envelope {
  if (body.length > limits.batchBytes) {
    throw new Refusal('too-large', `A batch may have at most ${limits.batchBytes} bytes. Split it.`);
  }
  const json = parseJson(utf8.decode(body));
  // The parser's own message would quote the batch.
  if (json === undefined) throw new Refusal('invalid', 'The batch is not JSON in UTF-8.');
  const { repo } = checked(envelopeSchema, json, []);
  if (!hasRole(grant, 'adapter') || !organisation.admits(grant, repo)) {
    throw new Refusal('forbidden', `This token may not send traces for ${repo}.`);
  }
  const key = organisation.keyOf(repo);
  return { repo: key, alias: key === repo ? undefined : repo, json: json as Envelope['json'] };
}

export function partsOf({ json }: Envelope): TracePart[] {
  if (nestsTooDeep(json)) throw new Refusal('too-large', tooDeep);
  const { parts } = json;
  if (!Array.isArray(parts) || parts.length === 0) throw new Refusal('invalid', 'parts: expected a list of parts.');
  if (parts.length > limits.partsPerBatch) {
    throw new Refusal('too-large', `parts: a batch may have at most ${limits.partsPerBatch}. Split it.`);
  }
  return parts.map((part: { events?: unknown } | null, index) => {
    const given = part?.events;
    if (!Array.isArray(given)) return checked(partSchema, part, ['parts', index]);
    const parsed = checked(partSchema, { ...part, events: [] }, ['parts', index]);
    // Zod lists every fault, which for a long list of bad events takes seconds: stop at the first.
    parsed.events = given.map((event, at) => checked(eventSchema, event, ['parts', index, 'events', at]));
    return parsed;
  });
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, path: PropertyKey[]): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
  throw new Refusal('invalid', describeFaults({ issues }, 'batch'));
}
