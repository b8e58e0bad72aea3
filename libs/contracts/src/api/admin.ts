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

const lineageSchema = z.object({
  issuedBy: z
    .string()
    .min(1)
    .max(100)
    .describe("A token's id or an actor: what it issued, what that issued, and so on."),
  since: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], 'must be a day or a time, such as 2026-01-31T14:00:00Z')
    .optional()
    .describe('Of those, only the ones issued from this time on. A day begins in UTC.'),
});

export const listTokens = {
  method: 'GET',
  path: '/v1/tokens',
  summary: 'The tokens that have been neither revoked nor outlived, each with its issuers.',
  access: 'admin',
  query: lineageSchema.partial().refine(({ issuedBy, since }) => issuedBy ?? !since, '`since` needs `issuedBy`'),
  response: z.object({
    tokens: z.array(tokenSchema),
    adminToken: z.string().nullable().describe('The id of the one in ECONOMIZER_ADMIN_TOKEN.'),
  }),
} satisfies Route;

export const revokeToken = {
  method: 'DELETE',
  path: '/v1/tokens/:id',
  summary: 'Revoke a token and its browser sessions. With `cascade=true`, also the tokens that came from it.',
  access: 'admin',
  params: z.object({ id: z.string().max(100) }),
  query: z.object({ cascade: z.stringbool().optional() }),
  response: tokenSchema.extend({
    revokedWithIt: z.array(tokenSchema),
    stillValid: z.array(tokenSchema).describe('The tokens that came from it.'),
  }),
} satisfies Route;

export const revokeIssued = {
  method: 'DELETE',
  path: '/v1/tokens',
  summary: 'Revoke the tokens that came from a token or an actor, also from one that is no longer valid.',
  access: 'admin',
  query: lineageSchema,
  response: z.object({ tokens: z.array(tokenSchema) }),
} satisfies Route;

const pausedSchema = z.array(z.string()).describe('The patterns of the paused repositories.');

const noticeSchema = z.string().describe('Why some or all agents do not get this value.');

const configurationSchema = z.object({
  settings: z.array(
    z.object({
      name: z.string(),
      value: z.json(),
      default: z.json().describe("The preset's value."),
      description: z.string(),
      notice: noticeSchema.optional(),
    }),
  ),
  overrides: z.array(overrideSchema).describe('Those that bear on the repository; without one, all that you may see.'),
  notices: z
    .array(overrideSchema.omit({ value: true }).extend({ notice: noticeSchema }))
    .describe('On the overrides that have one.'),
  capture: z.array(z.string()),
  paused: pausedSchema,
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
  summary: 'Change a setting for the repositories that match a pattern. A number or a list may be given as text.',
  access: 'admin',
  body: overrideSchema.strict(),
  response: overrideSchema.extend({ notice: noticeSchema.optional() }),
} satisfies Route;

export const changeCapture = {
  method: 'POST',
  path: '/v1/capture',
  summary: 'Name the repositories whose traces installed hooks and a bare import may send here from other machines.',
  access: 'admin',
  body: z.object({ repos: z.array(patternSchema).max(1_000) }),
  response: z.object({ repos: z.array(z.string()) }),
} satisfies Route;

const killSwitch = {
  method: 'POST',
  access: 'admin',
  body: z.strictObject({ repos: patternSchema.default('*') }),
  response: z.object({
    repos: z.string(),
    paused: pausedSchema,
    notice: z.string().optional().describe('Where the pattern matches no repository.'),
  }),
} as const;

export const pause = {
  path: '/v1/pause',
  summary: 'The kill switch: turn every lever off, also in running conversations. Settings stay as they are.',
  ...killSwitch,
} satisfies Route;

export const resume = {
  path: '/v1/resume',
  summary: 'End the pause that was made for this pattern. Other pauses stay.',
  ...killSwitch,
} satisfies Route;
