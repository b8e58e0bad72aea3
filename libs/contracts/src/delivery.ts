import { z } from 'zod';

const reasonsKept = 5;

export const deliverySchema = z
  .object({
    served: z.enum(['fully', 'partly', 'not']),
    reasons: z.array(z.string()).describe(`Why some or all agents do not get it; at most ${reasonsKept}.`),
  })
  .describe('Whether the agents that it is meant for get it now.');
export type Delivery = z.infer<typeof deliverySchema>;

/** From one entry for each audience: why it is withheld there, or undefined where it is served. */
export function deliveryOf(entries: readonly (string | undefined)[]): Delivery {
  const reasons = entries.filter((reason) => reason !== undefined);
  const served = reasons.length === 0 ? 'fully' : reasons.length < entries.length ? 'partly' : 'not';
  return { served, reasons: [...new Set(reasons)].slice(0, reasonsKept) };
}

/** What to tell an admin whose decision does not reach every agent. */
export function noticeOn(delivery: Delivery | undefined): string | undefined {
  if (!delivery || delivery.served === 'fully') return undefined;
  const lead = delivery.served === 'not' ? 'It reaches no agent now.' : 'It does not hold for every agent.';
  return [lead, ...delivery.reasons].join(' ');
}

/** A status such as `active` or `running` is shown only of what agents get. */
export function shownStatus({ status, delivery }: { status: string; delivery?: Delivery }): string {
  if (!delivery || delivery.served === 'fully') return status;
  return delivery.served === 'not' ? 'not served' : `${status}, partly served`;
}
