import type { CacheLifetime } from '@economizer/contracts/names';
import type { Usage } from '@economizer/contracts/trace';

/** A synthetic conversation's prompt, as a provider's cache bills it. */
export class Context {
  private cached = 0;
  private fresh: number;

  /** Without a lifetime, the provider charges nothing for writing to its cache. */
  constructor(
    private readonly prefixTokens: number,
    private readonly lifetime?: CacheLifetime,
  ) {
    this.fresh = prefixTokens;
  }

  get size(): number {
    return this.cached + this.fresh;
  }

  add(tokens: number): void {
    this.fresh += tokens;
  }

  /** What a request pays. Afterwards the cache holds all of it. */
  send(output: number): Usage {
    const freshIf = (kind?: CacheLifetime): number => (kind === this.lifetime ? this.fresh : 0);
    const usage = { input: freshIf(), cacheRead: this.cached, cacheWrite: freshIf('5m'), cacheWrite1h: freshIf('1h') };
    [this.cached, this.fresh] = [this.size, 0];
    return { ...usage, output };
  }

  expire(): void {
    [this.cached, this.fresh] = [0, this.size];
  }

  /** Keeps the prefix, and so many tokens in place of the history. */
  restart(tokens: number): void {
    [this.cached, this.fresh] = [this.prefixTokens, tokens];
  }
}
