import { z } from 'zod';
import type { Digest } from './digest';
import { ledgerEventSchemas } from './ledger';
import { modelAnsweredSchema } from './models';
import { pricesAdoptedSchema } from './prices';
import type { Settings } from './settings';
import { skillEventSchemas } from './skills';
import { toolEventSchemas } from './tools';

/** The version of everything stored. A release refuses data with a higher one. */
export const storageFormat = 2;

/**
 * A copy of an object whose schema changes between releases. It is stored in the shape of its day, and has today's
 * type once the event store has upcast it.
 */
export function snapshot<Value extends object>(): z.ZodType<Value> {
  return z.custom<Value>((value) => typeof value === 'object' && value !== null);
}

const taskCorrectedSchema = z.object({
  type: z.literal('task-corrected'),
  digest: snapshot<Digest>(),
  before: snapshot<Partial<Digest>>().describe('The old values of the fields that changed.'),
  added: z.array(z.custom<keyof Digest>()).optional().describe('Fields that had no value before.'),
});
export type TaskCorrected = z.infer<typeof taskCorrectedSchema>;

/** A run of the old list's items, or a new item. */
const segmentSchema = z.union([z.object({ from: z.int(), to: z.int() }), z.object({ item: z.unknown() })]);

/** How a correction is stored. It is read as `task-corrected`, unless its task has been erased. */
const taskPatchedSchema = z.object({
  type: z.literal('task-patched'),
  base: z.int().describe("The number of the task's event before this one."),
  set: z.record(z.string(), z.unknown()).describe("New values of the digest's fields."),
  lists: z.record(z.string(), z.array(segmentSchema)),
  removed: z.array(z.string()),
});
export type TaskPatched = z.infer<typeof taskPatchedSchema>;

/** What a repository's stream holds. Rules read nothing else. */
export const streamEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task-closed'), digest: snapshot<Digest>() }),
  taskCorrectedSchema,
  taskPatchedSchema,
  z.object({ type: z.literal('settings-adopted'), settings: snapshot<Settings>() }),
  z.object({ type: z.literal('prior-adopted'), learner: z.string(), group: z.string(), prior: z.unknown() }),
  pricesAdoptedSchema,
  z.object({ type: z.literal('rebuild-requested') }),
  z.object({ type: z.literal('erased') }),
  z.object({ type: z.literal('aliased') }).describe('Stands before and after the move of a history to another key.'),
  modelAnsweredSchema,
  ...skillEventSchemas,
  ...toolEventSchemas,
  ...ledgerEventSchemas,
]);
export type StreamEvent = z.infer<typeof streamEventSchema>;

/** An event on its way into a stream. */
export interface NewEvent<Event = StreamEvent> {
  event: Event;
  /** Finds the event again, in whichever stream. It survives erasure, so that what was erased cannot come back. */
  key?: string;
  /** Whose data or decision it is. */
  actor?: string;
}

export interface Recorded<Event = StreamEvent> extends NewEvent<Event> {
  /** Counts from 1, without gaps. */
  seq: number;
  /** When it was stored. */
  at: number;
}

export const eventKeys = {
  task: (id: string): string => `task:${id}`,
  /** The key of a task in the stream that an alias has moved it to. */
  moved: (key: string): string => `${key}+`,
  movedEvent: (repo: string, seq: number): string => `moved:${seq}:${repo}`,
  aliased: (repo: string): string => `aliased:${repo}`,
  model: (repo: string, request: string): string => `model:${request}:${repo}`,
  frozen: (repo: string): string => `frozen:${repo}`,
  rebuild: (repo: string): string => `rebuild:${repo}`,
  settings: (repo: string): string => `settings:${repo}`,
  prices: (repo: string): string => `prices:${repo}`,
  prior: (repo: string, learner: string, group: string): string => `prior:${learner}:${group}:${repo}`,
};

/** The digest as it was before a correction. */
export function digestBefore({ digest, before, added = [] }: TaskCorrected): Digest {
  return { ...digest, ...before, ...Object.fromEntries(added.map((field) => [field, undefined])) };
}
