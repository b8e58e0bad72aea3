import type { z } from 'zod';
import { plural } from './plural';

const faultsNamed = 3;

type Issue = z.core.$ZodIssue;

const kinds: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const units: Record<string, string> = { string: 'character', array: 'item' };
const formats: Record<string, string> = {
  date: 'a day, such as 2026-01-31',
  datetime: 'a time, such as 2026-01-31T14:00:00Z',
  url: 'a URL',
};

function describeLimit(relation: string, limit: number | bigint, origin: string): string {
  const unit = units[origin];
  return unit ? `must have ${relation} ${plural(Number(limit), unit)}` : `must be ${relation} ${limit}`;
}

/** Zod's own messages are for programmers. One that a schema gives is kept. */
function inPlainWords(issue: Issue): string {
  if (!/^(Invalid|Too big|Too small|Unrecognized)\b/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      return issue.message.endsWith('received undefined')
        ? 'is missing'
        : `must be ${kinds[issue.expected] ?? issue.expected}`;
    case 'too_big':
      return describeLimit(issue.inclusive === false ? 'less than' : 'at most', issue.maximum, issue.origin);
    case 'too_small':
      return describeLimit(issue.inclusive === false ? 'more than' : 'at least', issue.minimum, issue.origin);
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
    case 'invalid_format':
      return issue.format in formats ? `must be ${formats[issue.format]}` : 'is not in the right form';
    case 'unrecognized_keys':
      return `has no field ${issue.keys.map((key) => JSON.stringify(key)).join(', ')}`;
    default:
      return 'is not valid';
  }
}

/** Names the first fields at fault, as in `parts.0.task.mode: must be one of headless, interactive`. */
export function describeFaults({ issues }: Pick<z.ZodError, 'issues'>, whole: string): string {
  const named = issues
    .slice(0, faultsNamed)
    .map((issue) => `${issue.path.map(String).join('.') || whole}: ${inPlainWords(issue)}`);
  const more = issues.length > faultsNamed ? `; and ${issues.length - faultsNamed} more` : '';
  return `${named.join('; ').slice(0, 1_000)}${more}.`;
}
