import { z } from 'zod';
import { limits } from './limits';
import { repositoryKey } from './repository';

/** One line of text that names something. */
export const nameSchema = z
  .string()
  .min(1)
  .max(limits.nameChars, { abort: true })
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not contain control characters');

const repositoryKeySchema = nameSchema.overwrite(repositoryKey).min(1).max(limits.nameChars);

export const repoSchema = repositoryKeySchema.describe('A repository, such as github.com/owner/name, or its remote.');

export const patternSchema = repositoryKeySchema.describe('Repositories; `*` stands for any characters.');

export const agentSchema = nameSchema
  .toLowerCase()
  .describe('claude-code, codex, copilot, gemini, opencode, pi, mini-swe-agent, or any name a harness gives.');

export const modeSchema = z.enum(['headless', 'interactive']);
export type Mode = z.infer<typeof modeSchema>;

export const actorIdSchema = z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, `_` or `-`');

export const taskIdSchema = z.string().regex(/^[0-9a-f]{24}$/, 'must be a task id: 24 hex digits');

/** Up to the end of the year 9999. */
export const timeSchema = z.int().min(0).max(253_402_300_799_999).describe('Milliseconds since 1970.');

export const cacheLifetimeSchema = z.enum(['5m', '1h']);
export type CacheLifetime = z.infer<typeof cacheLifetimeSchema>;

/** A commit's hash, or its `authorshipIdOf`. */
export const commitIdSchema = z.string().regex(/^[\da-f]{24,64}$/);
