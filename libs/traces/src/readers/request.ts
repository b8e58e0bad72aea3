import { hashOf } from '@economizer/contracts/hash';
import { pricedBy } from '@economizer/contracts/priced-by';
import type { RequestEvent } from '@economizer/contracts/trace';
import { name } from '../fields';

const labels = [...pricedBy, 'effort', 'missCause'] as const;

/** What an agent says of a request beside its model and usage, in the agent's own values. */
export interface RequestFacts extends Partial<Record<(typeof labels)[number] | 'usd', unknown>> {
  at?: number;
  subagent?: string;
  /** What stays the same in a copy of the request, and differs for every other request. */
  identity?: unknown[];
}

const nothingSpecial = /^(?:standard|default|auto|global|not_available|unknown)$/;
const maxUsd = 1e6;

/** Zero is what agents write for a model whose price they do not know. */
export const dollars = (value: unknown): number | undefined =>
  typeof value === 'number' && value > 0 && value <= maxUsd ? value : undefined;

/** Adds the facts to a request, in the contract's form. */
export function withFacts(request: RequestEvent, facts: RequestFacts): RequestEvent {
  if (facts.identity) request.id = hashOf(...facts.identity);
  if (facts.at !== undefined) request.at = facts.at;
  if (facts.subagent !== undefined) request.subagent = facts.subagent;
  for (const label of labels) {
    const given = facts[label];
    const value = typeof given === 'string' ? name(given.toLowerCase()) : undefined;
    if (value !== undefined && !nothingSpecial.test(value)) request[label] = value;
  }
  const usd = dollars(facts.usd);
  if (usd !== undefined) request.reportedUsd = usd;
  return request;
}
