import { Inject, Injectable } from '@nestjs/common';
import { Config } from '@economizer/platform/service/config';
import { Problem } from '../http/problem';

/** Counts each actor's requests within the current second. */
@Injectable()
export class RateLimit {
  private readonly counts = new Map<string, number>();
  private second = 0;

  constructor(@Inject(Config) private readonly config: Config) {}

  take(actor: string): void {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.second) this.counts.clear();
    this.second = second;
    const count = (this.counts.get(actor) ?? 0) + 1;
    this.counts.set(actor, count);
    const most = this.config.values.ECONOMIZER_REQUESTS_PER_SECOND;
    if (count > most)
      throw new Problem(429, `An actor may make at most ${most} requests a second. Wait and try again.`);
  }
}
