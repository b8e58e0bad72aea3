import { z } from 'zod';
import { repoSchema } from '../names';
import { requestEventSchema } from '../trace';
import type { Route } from './route';

const tokens = z.int().min(0);

const mergedRequestsSchema = requestEventSchema
  .pick({ model: true, provider: true, tier: true, speed: true, region: true, reportedUsd: true })
  .extend({
    usage: z.object({ input: tokens, cacheRead: tokens, cacheWrite: tokens, cacheWrite1h: tokens, output: tokens }),
    requests: z.int().min(1).describe('How many requests of about one size this is the sum of.'),
  });
export type MergedRequests = z.infer<typeof mergedRequestsSchema>;

const billSchema = z.object({
  usd: z.number().describe('Of those that have a price.'),
  unpriced: z.int().describe('How many have none.'),
});
export type Bill = z.infer<typeof billSchema>;

export const priceRequests = {
  method: 'POST',
  path: '/v1/bill',
  summary: "What requests cost today, at the organisation's prices. Nothing is stored.",
  access: ['adapter', 'viewer'],
  body: z.object({
    repo: repoSchema,
    subscription: z.boolean().optional().describe('Use under a subscription is shown at list price.'),
    requests: z.array(mergedRequestsSchema).max(1_000),
  }),
  response: billSchema,
} satisfies Route;
