import type { z } from 'zod';

const faultsNamed = 3;

/** Names the first fields at fault, as in `parts.0.task.mode: Invalid option`. */
export function describeFaults({ issues }: Pick<z.ZodError, 'issues'>, whole: string): string {
  const named = issues
    .slice(0, faultsNamed)
    .map(({ path, message }) => `${path.map(String).join('.') || whole}: ${message}`);
  const more = issues.length > faultsNamed ? `; and ${issues.length - faultsNamed} more` : '';
  return `${named.join('; ').slice(0, 1_000)}${more}.`;
}
