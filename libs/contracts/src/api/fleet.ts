import { z } from 'zod';
import { timeSchema } from '../names';
import { skippedSchema } from '../trace';
import { paging } from './paging';
import type { Route } from './route';
import { filterSchema } from './savings';

export const fleetStates = ['reporting', 'quiet', 'silent'] as const;
const stateSchema = z
  .enum(fleetStates)
  .describe('Quiet: no report for 7 days. Silent: a valid token and no report in 90; only a full admin is told.');
export type FleetState = z.infer<typeof stateSchema>;

const setupSchema = z.object({
  agent: z.string(),
  agentVersion: z.string().optional(),
  via: z.enum(['adapter', 'telemetry']),
  adapterVersion: z.string().optional().describe('Adapters up to 0.2.0 do not tell it.'),
});
export type FleetSetup = z.infer<typeof setupSchema>;

const memberSchema = z.object({
  actor: z.string(),
  name: z.string().optional().describe('Of the person, where the organisation shows names.'),
  team: z.string().optional(),
  state: stateSchema,
  lastAt: timeSchema.nullable(),
  setups: z.array(setupSchema).describe('The newest of each agent, in the 7 days up to the last report.'),
  repositories: z.int().describe('In the same days.'),
  unapplied: z.array(z.string()).describe('Levers.'),
});
export type FleetMember = z.infer<typeof memberSchema>;

const unappliedSchema = z.object({
  lever: z.string().describe('`all` where a conversation began without a policy.'),
  agent: z.string(),
  cause: z.enum([...skippedSchema.options, 'no-policy']),
  reason: z.string(),
  actors: z.int(),
  repositories: z.int(),
  repos: z.array(z.string()).describe('The first 10.'),
});
export type Unapplied = z.infer<typeof unappliedSchema>;

const fleetQuerySchema = filterSchema
  .pick({ repos: true, team: true, actor: true, agent: true })
  .extend({ state: stateSchema.optional().describe('Limits `members` only.') });
export type FleetQuery = z.infer<typeof fleetQuerySchema>;

export const largestFleetPage = 5_000;

export const getFleet = {
  method: 'GET',
  path: '/v1/fleet',
  summary: 'Who reports, on which versions, who has gone quiet, and where a lever could not be applied.',
  access: 'viewer',
  query: fleetQuerySchema.extend(paging(50, largestFleetPage)),
  response: z.object({
    counts: z.record(stateSchema, z.int().nullable()).describe('Null where the caller is not told.'),
    versions: z.array(setupSchema.extend({ actors: z.int() })).describe('Of those who are reporting.'),
    unapplied: z
      .array(unappliedSchema)
      .describe("In each one's newest conversation of the last 7 days in a repository."),
    total: z.int().describe('Members on all pages.'),
    members: z
      .array(memberSchema)
      .describe('Quiet ones first, then silent ones. Viewers see others only with `ledger.showNames`.'),
  }),
} satisfies Route;

export const exportFleet = {
  ...getFleet,
  path: '/v1/fleet.csv',
  summary: "All of the fleet's members, as CSV.",
  query: fleetQuerySchema,
  response: z.string(),
  contentType: 'text/csv; charset=utf-8',
} satisfies Route;
