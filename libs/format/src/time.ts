import { decimal, unknown } from './figures';

/** `2026-01-31 14:05` */
export function utcMinute(at: number): string {
  return new Date(at).toISOString().slice(0, 16).replace('T', ' ');
}

export function utcTime(at: number): string {
  return `${utcMinute(at)} UTC`;
}

export function localTime(at: number | undefined): string {
  return at === undefined ? unknown : new Date(at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
}

/** Of a day, `2026-01-31`, or a month, `2026-01`. */
export function periodName(period: string): string {
  const unit = period.length > 'yyyy-mm'.length ? 'day' : 'year';
  return new Date(period).toLocaleDateString('en-GB', { [unit]: 'numeric', month: 'short', timeZone: 'UTC' });
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3_600 ? `${Math.floor(seconds / 60)} min ${seconds % 60} s` : `${decimal(seconds / 3_600)} h`;
}
