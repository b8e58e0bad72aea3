import { z } from 'zod';
import { grantSchema } from '../access';
import { actorIdSchema, modeSchema, patternSchema, repoSchema } from '../names';
import { overrideSchema, tokenSchema } from '../organisation';
import type { Route } from './route';

export const issueToken = {
  method: 'POST',
  path: '/v1/tokens',
  summary: 'Issue a token. Its secret is shown once; only a hash is stored.',
  access: 'admin',
  body: z.strictObject({
    actor: actorIdSchema.optional().describe('A pseudonym for the person or fleet. A new random one by default.'),
    roles: grantSchema.shape.roles.default(['adapter']),
    repos: grantSchema.shape.repos.default(['*']),
    trusted: grantSchema.shape.trusted.default(false),
    team: grantSchema.shape.team,
    days: z.number().positive().max(3_650).default(90).describe('Until it expires.'),
  }),
  response: tokenSchema.extend({ token: z.string() }),
} satisfies Route;

export const listTokens = {
  method: 'GET',
  path: '/v1/tokens',
  summary: 'The tokens that have been neither revoked nor outlived.',
  access: 'admin',
  response: z.object({ tokens: z.array(tokenSchema) }),
} satisfies Route;

export const revokeToken = {
  method: 'DELETE',
  path: '/v1/tokens/:id',
  summary: 'Revoke a token.',
  access: 'admin',
  params: z.object({ id: z.string().max(100) }),
  response: tokenSchema,
} satisfies Route;

const configurationSchema = z.object({
  settings: z.array(
    z.object({
      name: z.string(),
      value: z.json(),
      default: z.json().describe("The preset's value."),
      description: z.string(),
    }),
  ),
  overrides: z.array(overrideSchema).describe('Those that bear on the repository; without one, all that you may see.'),
  capture: z.array(z.string()),
});
export type Configuration = z.infer<typeof configurationSchema>;

export const getConfig = {
  method: 'GET',
  path: '/v1/config',
  summary: 'The settings in force for the organisation, or for one repository and mode.',
  access: 'viewer',
  query: z.object({ repo: repoSchema.optional(), mode: modeSchema.optional() }),
  response: configurationSchema,
} satisfies Route;

export const changeSetting = {
  method: 'POST',
  path: '/v1/config',
  summary: 'Change a setting for the repositories that match a pattern. `levers.all` = `off` is the kill switch.',
  access: 'admin',
  body: overrideSchema.strict(),
  response: overrideSchema,
} satisfies Route;

export const changeCapture = {
  method: 'POST',
  path: '/v1/capture',
  summary: 'Name the repositories whose traces installed hooks and a bare import may send here from other machines.',
  access: 'admin',
  body: z.object({ repos: z.array(patternSchema).max(1_000) }),
  response: z.object({ repos: z.array(z.string()) }),
} satisfies Route;
