// A value names the entries to shorten, each with what its description took when it was last shown: `a1f:120,03c:50`.

export const valuePattern = /^[\da-f]{3}:\d{1,4}(,[\da-f]{3}:\d{1,4})*$/;

/** Tokens by id. */
export function entriesIn(value = ''): Map<string, number> {
  return new Map(Array.from(value.matchAll(/(\w+):(\d+)/g), ([, id = '', tokens]) => [id, Number(tokens)]));
}

export function valueOf(entries: readonly { id: string; tokens: number }[]): string | undefined {
  const parts = entries.map(({ id, tokens }) => `${id}:${tokens}`);
  return parts.sort().join() || undefined;
}
