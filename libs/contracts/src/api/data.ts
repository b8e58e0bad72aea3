import { z } from 'zod';
import { actorIdSchema, repoSchema, timeSchema } from '../names';
import { receiptSchema } from '../trace';
import { pageLimit, queryNumber } from './paging';
import type { Route } from './route';

export const erase = {
  method: 'POST',
  path: '/v1/erasures',
  summary: "Erase a repository's or an actor's data for good, and learn again from the rest.",
  access: 'admin',
  body: z
    .strictObject({ repo: repoSchema.optional(), actor: actorIdSchema.optional() })
    .refine(({ repo, actor }) => (repo === undefined) !== (actor === undefined), 'name either a repo or an actor'),
  response: z.object({
    repos: z.array(z.object({ repo: z.string(), head: z.int().describe('Forgotten once this event is learned.') })),
  }),
} satisfies Route;

export const exportData = {
  method: 'GET',
  path: '/v1/export',
  summary: 'Everything that cannot be rebuilt, as JSON lines, for a backup or a move. The last line counts the others.',
  access: 'admin',
  response: z.string(),
  contentType: 'application/x-ndjson',
} satisfies Route;

const parkedSchema = z.object({
  at: timeSchema,
  actor: z.string(),
  repo: z.string().optional(),
  bytes: z.int(),
  reason: z.string(),
});
export type Parked = z.infer<typeof parkedSchema>;

const parkedId = z.object({ id: z.string().regex(/^[0-9a-f]{24}$/, 'must be 24 hex digits') });

export const listParked = {
  method: 'GET',
  path: '/v1/parked',
  summary: 'The batches that could not be recorded, oldest first. At most 100 are kept for each actor.',
  access: 'admin',
  response: z.object({ batches: z.array(parkedSchema.extend({ id: z.string() })) }),
} satisfies Route;

export const retryParked = {
  method: 'POST',
  path: '/v1/parked/:id/retry',
  summary: 'Send a parked batch to the recorder again. It stays parked unless it is stored.',
  access: 'admin',
  params: parkedId,
  response: receiptSchema,
} satisfies Route;

export const dropParked = {
  method: 'DELETE',
  path: '/v1/parked/:id',
  summary: 'Delete a parked batch.',
  access: 'admin',
  params: parkedId,
  response: parkedSchema,
} satisfies Route;

export const auditLog = {
  method: 'GET',
  path: '/v1/audit',
  summary: 'What admins asked for and what the service decided for the organisation, newest first.',
  access: 'admin',
  query: z.object({
    before: queryNumber(1).optional().describe('Only entries with a lower number.'),
    limit: pageLimit(100, 1_000),
  }),
  response: z.object({
    entries: z.array(
      z.object({
        seq: z.int(),
        at: timeSchema,
        actor: z.string().nullable().describe('Null for a decision of the service.'),
        action: z.string(),
        detail: z.unknown(),
      }),
    ),
  }),
} satisfies Route;
