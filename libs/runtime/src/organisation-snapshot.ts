import type { Recorded } from '@economizer/contracts/events';
import type { OrganisationEvent } from '@economizer/contracts/organisation';
import type { Documents, EventStore } from '@economizer/platform/ports';
import type { OrganisationState } from '@economizer/policy/organisation';

const [collection, key] = ['snapshots', 'organisation'];
const eventsAtOnce = 1_000;

interface Stored {
  position: number;
  /** The numbers of the events up to `position` that still bear on the state, in order. */
  events: number[];
}

/**
 * Lets a service start without reading every sign-in that there ever was. It names the events that still matter instead
 * of holding the state, so every release can use it, and it has nothing to erase.
 */
export class OrganisationSnapshot {
  /** By number. An event that issued a token has the token's hash. */
  private readonly events = new Map<number, string | undefined>();

  constructor(
    private readonly store: EventStore,
    private readonly documents: Documents,
  ) {}

  /** The events that build the state at `position`. */
  async load(): Promise<{ position: number; events: Recorded<OrganisationEvent>[] }> {
    const { position = 0, events: numbers = [] } = (await this.documents.get<Stored>(collection, key))?.value ?? {};
    const events: Recorded<OrganisationEvent>[] = [];
    for (let from = 0; from < numbers.length; from += eventsAtOnce)
      events.push(...(await this.store.pick(numbers.slice(from, from + eventsAtOnce))));
    return { position, events };
  }

  /** A revocation is not needed once the event that issued its token is left out too. */
  note({ seq, event }: Recorded<OrganisationEvent>): void {
    if (event.type === 'token-revoked' || event.type === 'admin-acted') return;
    this.events.set(seq, event.type === 'token-issued' ? event.hash : undefined);
  }

  /** Forgets the events whose tokens have expired or been revoked. */
  prune({ tokens }: OrganisationState): void {
    for (const [seq, hash] of this.events) if (hash !== undefined && !tokens.has(hash)) this.events.delete(seq);
  }

  /** Stores nothing where another service has got as far. */
  async save(state: OrganisationState): Promise<void> {
    this.prune(state);
    const snapshot = { position: state.position, events: [...this.events.keys()] };
    await this.documents.update<Stored>(collection, key, (stored) =>
      (stored?.position ?? 0) < snapshot.position ? snapshot : undefined,
    );
  }
}
