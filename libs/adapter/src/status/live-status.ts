import type { TraceEvent } from '@economizer/contracts/trace';
import type { Setup } from '../conversation/prepare';
import type { LivePin } from '../policy/live-pin';
import { startLine } from './applied';
import { billFor, describeCost, describeWarmCache } from './cost';
import type { StatusAnswer, StatusQuestion } from './messages';
import { addRequest } from './meter';

/** What a running conversation shows the person. None of it is sent to the model. */
export class LiveStatus {
  private hasStarted = false;
  private isSaved = true;

  constructor(
    private readonly setup: Setup,
    private readonly livePin: LivePin,
  ) {}

  get isShown(): boolean {
    return this.setup.audience.mode === 'interactive' && !this.setup.service.options.isQuiet;
  }

  /** Only once. Call it after all that can be applied has been. */
  takeStartLine(): string | undefined {
    if (this.hasStarted) return undefined;
    this.hasStarted = true;
    this.livePin.recordUnappliedMasks();
    return this.setup.service.options.isQuiet ? undefined : startLine(this.setup.pin);
  }

  /** The trace has begun a task. */
  begin(prompt: number, billing: string | undefined): void {
    const meter = (this.setup.pin.meter ??= { requests: {}, isPartial: prompt > 0 });
    if (billing) meter.isSubscription = billing === 'subscription';
  }

  see(event: TraceEvent): void {
    if (event.type !== 'request') return;
    addRequest((this.setup.pin.meter ??= { requests: {} }), event);
    this.isSaved = false;
  }

  /** For `economizer status`, which reads the pin. */
  save(): void {
    if (!this.isSaved) this.livePin.save();
    this.isSaved = true;
  }

  async read({ cacheExpiresAt }: StatusQuestion): Promise<StatusAnswer> {
    const { service, audience, pin } = this.setup;
    const { meter } = pin;
    if (!meter?.contextTokens) return {};
    const cost = describeCost(await billFor(service.connection, audience.repo, meter), meter);
    if (!meter.cache) return { text: cost };
    const expiry = { at: cacheExpiresAt ?? meter.cache.expiresAt, text: `${cost} · cache cold` };
    return expiry.at > Date.now()
      ? { text: `${cost} · ${describeWarmCache(expiry.at)}`, expiry }
      : { text: expiry.text };
  }
}
