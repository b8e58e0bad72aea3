import type { Bus, EventStore } from '../ports';

const streamsPerSweep = 1_000;

/**
 * The streams' heads, for a sweep that looks for lost messages. Listing them costs as much as there are streams, on
 * every replica, so a list of 5,000 serves for five sweeps. It is renewed at once after the bus was away.
 */
export class SweptHeads {
  private heads = new Map<string, number>();
  private sweeps = 0;
  private reconnections = 0;
  private listedAfter = 0;

  constructor(
    private readonly events: Pick<EventStore, 'heads'>,
    bus: Pick<Bus, 'onReconnect'>,
  ) {
    bus.onReconnect(() => (this.reconnections += 1));
  }

  async next(): Promise<Map<string, number>> {
    const { reconnections } = this;
    if (++this.sweeps * streamsPerSweep < this.heads.size && this.listedAfter === reconnections) return this.heads;
    this.heads = await this.events.heads();
    [this.sweeps, this.listedAfter] = [0, reconnections];
    return this.heads;
  }
}
