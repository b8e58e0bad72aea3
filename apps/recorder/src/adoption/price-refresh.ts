import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { dayMs } from '@economizer/format/day';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { refreshList } from '@economizer/pricing/list-prices';

const retryMs = 3_600_000;
const deadlineMs = 30_000;

/** Fetches the price list daily, where an admin has turned that on. Streams adopt what changed at the next sweep. */
@Injectable()
export class PriceRefresh implements OnModuleInit {
  constructor(
    @Inject(Config) private readonly config: Config,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Log) private readonly log: Log,
  ) {}

  onModuleInit(): void {
    if (this.config.values.ECONOMIZER_PRICES_REFRESH) this.schedule(0);
  }

  private schedule(delayMs: number): void {
    this.background.run('Refreshing the price list', () => this.refresh(), delayMs);
  }

  private async refresh(): Promise<void> {
    try {
      await refreshList((url) => this.download(this.config.values.ECONOMIZER_PRICES_URL ?? url), Date.now());
      this.log.info({}, 'The price list was refreshed');
      this.schedule(dayMs);
    } catch (err) {
      this.log.warn({ err }, 'The price list could not be refreshed, so the last one stays');
      this.schedule(retryMs);
    }
  }

  private async download(url: string): Promise<unknown> {
    const response = await fetch(url, { signal: AbortSignal.timeout(deadlineMs) });
    if (!response.ok) throw new Error(`Its server answered ${response.status}.`);
    return response.json();
  }
}
