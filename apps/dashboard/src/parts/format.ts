import type { Interval } from '@economizer/contracts/ledger';

export const unknown = 'unknown';

type Known = number | null | undefined;
type Format = (value: Known) => string;

function formatOf(options: Intl.NumberFormatOptions): Format {
  const format = new Intl.NumberFormat('en', { signDisplay: 'negative', ...options });
  return (value) => (value === null || value === undefined ? unknown : format.format(value).replace('-', '−'));
}

const usd = { style: 'currency', currency: 'USD' } as const;
const inCents = formatOf(usd);
const inDollars = formatOf({ ...usd, maximumFractionDigits: 0 });
const belowCents = formatOf({ ...usd, maximumSignificantDigits: 2 });
const signed = formatOf({ minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: 'exceptZero' });

export const count = formatOf({ maximumFractionDigits: 0 });
export const decimal = formatOf({ maximumFractionDigits: 1 });
export const compact = formatOf({ notation: 'compact', maximumFractionDigits: 1 });
export const percent = formatOf({ style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const wholePercent = formatOf({ style: 'percent' });
export const axisDollars = formatOf({ ...usd, notation: 'compact', maximumSignificantDigits: 3 });
/** For one turn's cost, in a column. */
export const fineDollars = formatOf({ ...usd, minimumFractionDigits: 4 });

/** A small amount is never rounded to nothing. */
export const dollars: Format = (value) => {
  const size = Math.abs(value ?? 0);
  return (size >= 1_000 ? inDollars : size > 0 && size < 0.01 ? belowCents : inCents)(value);
};

/** A difference of two shares, in percentage points. */
export const points: Format = (share) => signed(typeof share === 'number' ? share * 100 : share);

export const range = ({ low, high }: Interval, format: (value: number) => string): string =>
  `${format(low)} to ${format(high)}`;

const moments = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const days = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const months = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric', timeZone: 'UTC' });

export const moment = (at: number | undefined): string => (at === undefined ? unknown : moments.format(at));
/** Of a day, `2026-01-31`, or a month, `2026-01`. */
export const periodName = (period: string): string =>
  (period.length > 'yyyy-mm'.length ? days : months).format(new Date(period));

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3_600 ? `${Math.floor(seconds / 60)} min ${seconds % 60} s` : `${decimal(seconds / 3_600)} h`;
}

export function scopeName({ agent, mode, workload }: { agent: string; mode: string; workload?: string }): string {
  return [agent, mode, workload].filter(Boolean).join(' · ');
}
