import { z } from 'zod';
import {
  alertCollection,
  unsentAlertCollection,
  exportedCollection,
  parkedCollection,
  peopleCollection,
  versionCollection,
} from '../streams/collections';

export const archiveName = 'economizer-export';
export const archivedCollections = [
  versionCollection,
  parkedCollection,
  peopleCollection,
  exportedCollection,
  alertCollection,
  unsentAlertCollection,
] as const;

export const headerSchema = z.object({
  format: z.literal(archiveName),
  storageFormat: z.int(),
  heads: z.array(z.tuple([z.string(), z.int()])),
});
export type Header = z.infer<typeof headerSchema>;

const recordedSchema = z.object({
  seq: z.int().min(1),
  at: z.number(),
  key: z.string().optional(),
  actor: z.string().optional(),
  event: z.custom<{ type: string }>((event) => typeof (event as { type?: unknown } | null)?.type === 'string'),
});

const rawSchema = z.object({
  task: z.string(),
  id: z.string(),
  repo: z.string().optional(),
  actor: z.string(),
  at: z.number(),
  final: z.boolean(),
  open: z.boolean(),
  body: z.string(),
});

/** Each line of an export after its header. */
export const lineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('event'), stream: z.string(), recorded: recordedSchema }),
  z.object({ kind: z.literal('piece'), record: rawSchema }),
  z.object({
    kind: z.literal('document'),
    // The collection, under the name that format 1 gave this field.
    shelf: z.enum(archivedCollections),
    key: z.string(),
    value: z.unknown(),
    detail: z.unknown().optional(),
  }),
  z.object({ kind: z.literal('end'), lines: z.int() }),
]);
export type Line = z.infer<typeof lineSchema>;
