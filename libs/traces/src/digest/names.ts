/** Stands for text that stayed on the machine. */
export const elided = '…';

export const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
