import type { CacheClass, Unpriced } from '@economizer/contracts/prices';

const flags: Record<CacheClass, string> = {
  cacheRead: '--cache-read',
  cacheWrite: '--cache-write',
  cacheWrite1h: '--cache-write1h',
};
const titles: Record<CacheClass, string> = {
  cacheRead: 'cache reads',
  cacheWrite: 'cache writes',
  cacheWrite1h: '1-hour cache writes',
};

/** The model, and what of it has no price. */
export function describeUnpriced({ model, variant, lacks }: Unpriced): string {
  if (lacks) return `${model} with ${lacks.map((name) => titles[name]).join(' or ')}, for which its price has no rate`;
  return variant === undefined ? model : `${model} as ${variant}`;
}

/** The options of `economizer price` for every rate. */
export const rateOptions = ['--input', '--output', ...Object.values(flags)].map((flag) => `${flag} USD`).join(' ');
