import type { Turn } from '@economizer/contracts/digest';
import type { Usage } from '@economizer/contracts/trace';

export const tokenClasses = ['input', 'cacheRead', 'cacheWrite', 'cacheWrite1h', 'output'] as const;

export function noUsage(): Usage {
  return { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };
}

/** Adds to `total` in place. */
export function addUsage(total: Usage, usage: Usage, times = 1): Usage {
  total.input += usage.input * times;
  total.cacheRead += usage.cacheRead * times;
  total.cacheWrite += usage.cacheWrite * times;
  total.cacheWrite1h += usage.cacheWrite1h * times;
  total.output += usage.output * times;
  return total;
}

export function totalUsage(requests: readonly Pick<Turn, 'usage'>[]): Usage {
  return requests.reduce((total, { usage }) => addUsage(total, usage), noUsage());
}

/** Usage as reports show it: cache writes of both lifetimes are one figure. */
export type Tokens = Omit<Usage, 'cacheWrite1h'>;

export function reportedTokens({ input, cacheRead, cacheWrite, cacheWrite1h, output }: Usage): Tokens {
  return { input, cacheRead, cacheWrite: cacheWrite + cacheWrite1h, output };
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite + usage.cacheWrite1h;
}

/** The size of one request's prompt, also where a turn stands for several. */
export function promptSize({ usage, requests = 1 }: Pick<Turn, 'usage' | 'requests'>): number {
  return promptTokens(usage) / requests;
}

/** The class in which a request paid for the text that the cache did not hold. */
export function freshClass(usage: Usage): 'cacheWrite1h' | 'cacheWrite' | 'input' {
  if (usage.cacheWrite1h > 0) return 'cacheWrite1h';
  return usage.cacheWrite > 0 ? 'cacheWrite' : 'input';
}

/** So many tokens of a request's prompt that the cache did not hold, in the classes in which it paid for those. */
export function freshUsage(usage: Usage, tokens: number): Usage {
  const cacheWrite1h = Math.min(tokens, usage.cacheWrite1h);
  const cacheWrite = Math.min(tokens - cacheWrite1h, usage.cacheWrite);
  return { input: tokens - cacheWrite1h - cacheWrite, cacheRead: 0, cacheWrite, cacheWrite1h, output: 0 };
}

/** What a request paid beyond the read price, for the part of its first `tokens` that the cache did not hold. */
export function missPremium(usage: Usage, tokens: number): Usage {
  const missed = Math.max(0, Math.min(tokens, promptTokens(usage)) - usage.cacheRead);
  const premium = freshUsage(usage, missed);
  premium.cacheRead -= missed;
  return premium;
}

/** Agents log placeholder requests, under made-up model names, that used nothing. */
export function isPlaceholder({ usage }: Pick<Turn, 'usage'>): boolean {
  return usage.output === 0 && promptTokens(usage) === 0;
}
