import { z } from 'zod';
import { grantSchema } from './access';
import { trialEventSchemas } from './ledger';
import { agentSchema, modeSchema, patternSchema, repoSchema, timeSchema } from './names';
import { policySchema } from './policy';

/** The name of the one stream that is no repository's. Repository keys are in lower case. */
export const organisationStream = 'ORGANISATION';

const issuerSchema = z.object({
  id: z.string().optional().describe('Of the token. Release 0.1.0 recorded only the actor.'),
  actor: z.string(),
});
export type Issuer = z.infer<typeof issuerSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  grant: grantSchema,
  issuedAt: timeSchema,
  expiresAt: timeSchema,
  issuers: z.array(issuerSchema).optional().describe('The token that issued it, the one that issued that, and so on.'),
});
export type Token = z.infer<typeof tokenSchema>;

export const overrideSchema = z.object({
  repos: patternSchema.default('*'),
  mode: modeSchema.optional().describe('For `levers.*` only.'),
  name: z.string().max(100),
  value: z.json().describe('Null removes the override.'),
});
export type Override = z.infer<typeof overrideSchema>;

const frozenAudienceSchema = z.object({ repo: repoSchema, agent: agentSchema, mode: modeSchema });

/** What the organisation's stream holds. With each event's actor and time, it is the audit log. */
export const organisationEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('token-issued'), token: tokenSchema, hash: z.string() }),
  z.object({ type: z.literal('token-revoked'), id: z.string() }),
  overrideSchema.extend({ type: z.literal('setting-changed') }),
  z.object({ type: z.literal('capture-changed'), repos: z.array(patternSchema) }),
  frozenAudienceSchema.extend({ type: z.literal('policy-frozen'), policy: policySchema }),
  frozenAudienceSchema.extend({ type: z.literal('policy-thawed') }),
  z.object({ type: z.literal('admin-acted'), action: z.string(), input: z.json() }),
  z.object({ type: z.literal('erased') }),
  ...trialEventSchemas,
]);
export type OrganisationEvent = z.infer<typeof organisationEventSchema>;
