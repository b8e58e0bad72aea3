import { limits } from '@economizer/contracts/limits';

/** JSON written by an agent. Any field may be absent or of another type, so each is read through a function below. */
export type Fields = Readonly<Partial<Record<string, unknown>>>;

const none: Fields = Object.freeze({});
const maxCount = 1e9;
/** As milliseconds, a smaller number would be a time before 1974. */
const maxSeconds = 1e11;
const maxTime = 253_402_300_799_999;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : none;
}

/** The value at a path of keys. */
export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((inner, key) => fields(inner)[key], value);
}

export function list(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function texts(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((each) => typeof each === 'string') : [];
}

export function count(value: unknown): number {
  const amount = typeof value === 'string' ? Number(value) : value;
  return typeof amount === 'number' && amount > 0 ? Math.min(maxCount, Math.round(amount)) : 0;
}

export function integer(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

/** Text that the contracts accept as a name. */
export function name(value: unknown): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  return value.slice(0, limits.nameChars).replace(/[\p{Cc}\p{Cs}]/gu, '\uFFFD');
}

/** Milliseconds since 1970, from those, from seconds or from an ISO date. */
export function time(value: unknown): number | undefined {
  let at = typeof value === 'string' ? Date.parse(value) : value;
  if (typeof value === 'number' && value < maxSeconds) at = value * 1000;
  return typeof at === 'number' && at > 0 && at <= maxTime ? Math.round(at) : undefined;
}

/** The text of a message, which is a string or a list of blocks. */
export function contentOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (!Array.isArray(value)) return text(fields(value).text) ?? '';
  return value.map((block) => text(block) ?? text(fields(block).text) ?? '').join('\n');
}
