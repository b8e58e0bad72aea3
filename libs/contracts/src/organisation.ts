import { z } from 'zod';
import { grantSchema } from './access';
import { budgetEventSchemas } from './budgets';
import { snapshot } from './events';
import { trialEventSchemas } from './ledger';
import { modeSchema, patternSchema, repoSchema, timeSchema } from './names';
import { audienceSchema, type Policy } from './policy';
import { sharedSkillEventSchema } from './skills';
import { toolChoiceSchema } from './tools';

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

/** An admin's decision that takes something out of a policy. It must not wait for a learner that is behind. */
const vetoSchema = z.object({
  repo: repoSchema,
  seq: z.int().describe("The number of the decision in the repository's stream."),
  skill: z.string().optional().describe('The id of a forgotten skill.'),
  tool: toolChoiceSchema.optional().describe('A restored tool.'),
});
export type Veto = z.infer<typeof vetoSchema>;

export const aliasSchema = z.object({
  repo: repoSchema.describe('The key that is given up.'),
  to: repoSchema.describe('The key that it stands for.'),
});

/** What the organisation's stream holds. With each event's actor and time, it is the audit log. */
export const organisationEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('token-issued'), token: tokenSchema, hash: z.string() }),
  z.object({ type: z.literal('token-revoked'), id: z.string() }),
  overrideSchema.extend({ type: z.literal('setting-changed') }),
  z.object({ type: z.literal('capture-changed'), repos: z.array(patternSchema) }),
  aliasSchema.extend({ type: z.literal('alias-added') }),
  z.object({ type: z.literal('alias-removed'), repo: repoSchema }),
  z.object({ type: z.literal('paused'), repos: patternSchema }),
  z.object({ type: z.literal('resumed'), repos: patternSchema }),
  vetoSchema.extend({ type: z.literal('vetoed') }),
  audienceSchema.extend({ type: z.literal('policy-frozen'), policy: snapshot<Policy>() }),
  audienceSchema.extend({ type: z.literal('policy-thawed') }),
  z.object({ type: z.literal('admin-acted'), action: z.string(), input: z.json() }),
  z.object({ type: z.literal('erased') }),
  sharedSkillEventSchema,
  ...trialEventSchemas,
  ...budgetEventSchemas,
]);
export type OrganisationEvent = z.infer<typeof organisationEventSchema>;
