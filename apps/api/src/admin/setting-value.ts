import type { z } from 'zod';
import type { Override } from '@economizer/contracts/organisation';
import { describeFaults } from '@economizer/format/faults';
import { meaningsOf } from '@economizer/format/setting-text';
import { Problem } from '../http/problem';

type Value = Override['value'];

/** Checks a setting's new value, which may be text as a person typed it. Only JSON's own null removes an override. */
export function settingValueOf(name: string, schema: z.ZodType, given: Value): Value {
  if (given === null) return null;
  const meanings = typeof given === 'string' ? meaningsOf(given) : [given];
  if (meanings[0] === null) {
    const instead = `remove the change under “Changed settings”, or run \`economizer config unset ${name}\``;
    throw new Problem(400, `${name} cannot be set to null. To go back to its default, ${instead}.`);
  }
  const results = meanings.map((meaning) => schema.safeParse(meaning));
  const accepted = results.find(({ success }) => success);
  if (accepted) return accepted.data as Value;
  // The meaning that is of the right type tells best what is wrong.
  const faults = results.flatMap(({ error }) => error ?? []);
  const fault = faults.find(({ issues }) =>
    issues.some(({ code, path }) => code !== 'invalid_type' || path.length > 0),
  );
  throw new Problem(400, describeFaults(fault ?? faults[0] ?? { issues: [] }, name));
}
