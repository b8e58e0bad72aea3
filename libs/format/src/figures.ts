import type { Usage } from '@economizer/contracts/trace';

export const unknown = 'unknown';

type Format = (value: number | null | undefined) => string;

export function numberFormat(options: Intl.NumberFormatOptions): Format {
  return (value) => value?.toLocaleString('en', { signDisplay: 'negative', ...options }) ?? unknown;
}

const oneDecimal = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const signed = numberFormat({ ...oneDecimal, signDisplay: 'exceptZero' });

export const count = numberFormat({ maximumFractionDigits: 0 });
export const decimal = numberFormat({ maximumFractionDigits: 1 });
export const compact = numberFormat({ notation: 'compact', maximumFractionDigits: 1 });
export const percent = numberFormat({ ...oneDecimal, style: 'percent' });
export const wholePercent = numberFormat({ style: 'percent' });

/** A difference of two shares, in percentage points. */
export const points: Format = (share) => signed(share && share * 100);

export function range({ low, high }: { low: number; high: number }, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function describeTokens({ input, cacheRead, cacheWrite, output }: Omit<Usage, 'cacheWrite1h'>): string {
  return `${count(input)} input, ${count(cacheRead)} cache read, ${count(cacheWrite)} cache write, ${count(output)} output`;
}

/** A pattern of repositories, for people. */
export const patternName = (repos: string): string => (repos === '*' ? 'every repository' : repos);

export function scopeName({ agent, mode, workload }: { agent: string; mode: string; workload?: string }): string {
  return [agent, mode, workload].filter(Boolean).join(' · ');
}
