import { capReached } from '../service/cap';
import type { Setup } from './prepare';

/** Tells the person, once, that a budget's cap is reached. A conversation that has begun is never stopped for it. */
export class CapNotice {
  private reason?: string;
  private isTold = false;

  constructor(private readonly setup: Setup) {
    this.reason = setup.capReached;
  }

  /** For a cap that is reached while the person works. */
  async refresh(): Promise<void> {
    const { service, audience } = this.setup;
    if (audience.mode === 'interactive')
      this.reason ??= await capReached(service.connection, audience, service.options.deadlineMs.uncached);
  }

  take(): string | undefined {
    if (this.isTold || this.reason === undefined) return undefined;
    this.isTold = true;
    return `Economizer: ${this.reason} This conversation goes on.`;
  }
}
