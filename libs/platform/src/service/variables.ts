import type { z } from 'zod';
import { describeFaults } from '@economizer/format/faults';

export type Variables = Readonly<Record<string, string | undefined>>;

/** The variables that a schema names. A blank one counts as unset. Throws, naming the variable to mend. */
export function readVariables<Schema extends z.ZodObject>(schema: Schema, env: Variables): z.output<Schema> {
  const given = Object.keys(schema.shape).map((name) => [name, env[name]?.trim() || undefined]);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (!parsed.success) throw new Error(describeFaults(parsed.error, 'environment'));
  return parsed.data;
}
