/** Stands for text that stayed on the machine. */
export const elided = '…';

export const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

export function baseName(path: string): string {
  // Most programs are named without a path, and `includes` finds that out several times faster than `lastIndexOf`.
  return path.includes('/') ? path.slice(path.lastIndexOf('/') + 1) : path;
}
