import { z } from 'zod';
import { actorIdSchema, nameSchema, patternSchema } from './names';

/**
 * An adapter fetches policies and sends traces, a viewer reads reports, an admin does everything. `telemetry` only
 * sends OpenTelemetry, so that its token can stand in settings that every user reads.
 */
export const roleSchema = z.enum(['adapter', 'viewer', 'admin', 'telemetry']);
export type Role = z.infer<typeof roleSchema>;

/** What the holder of a token may do. */
export const grantSchema = z.object({
  actor: actorIdSchema,
  roles: z.array(roleSchema).min(1),
  repos: z.array(patternSchema).min(1).max(100),
  trusted: z.boolean().describe("Whether a skill may rest on this actor's traces alone."),
  unreviewed: z
    .boolean()
    .optional()
    .describe("A pull request's job: its traces are counted, and are no evidence for a skill."),
  team: nameSchema.optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export const adminGrant: Grant = { actor: 'admin', roles: ['admin'], repos: ['*'], trusted: true };

export function hasRole(grant: Grant, role: Role): boolean {
  return grant.roles.includes(role) || grant.roles.includes('admin');
}
