import type { Recorded } from '@economizer/contracts/events';
import type { OrganisationEvent, Override, Token } from '@economizer/contracts/organisation';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { emptyTrialBook, evolveTrialBook, type TrialBook } from '@economizer/ledger/trials/book';

const pruneEvery = 1_000;

/** What the organisation's stream adds up to. */
export interface OrganisationState {
  position: number;
  /** Those not revoked, by the hash of their secret. */
  tokens: Map<string, Token>;
  overrides: Override[];
  capture: string[];
  /** By `frozenKey`. */
  frozen: Map<string, Policy>;
  trials: TrialBook;
}

export function newOrganisation(): OrganisationState {
  return { position: 0, tokens: new Map(), overrides: [], capture: [], frozen: new Map(), trials: emptyTrialBook() };
}

export function frozenKey({ repo, agent, mode }: Audience): string {
  return JSON.stringify([repo, agent, mode]);
}

export function evolveOrganisation(state: OrganisationState, recorded: Recorded<OrganisationEvent>): void {
  const { event } = recorded;
  state.position = recorded.seq;
  // Every sign-in adds a token.
  if (recorded.seq % pruneEvery === 0)
    for (const [hash, { expiresAt }] of state.tokens) if (expiresAt <= recorded.at) state.tokens.delete(hash);
  switch (event.type) {
    case 'token-issued':
      // Release 0.1.0 stored no issuers.
      state.tokens.set(event.hash, { issuers: recorded.actor ? [{ actor: recorded.actor }] : [], ...event.token });
      return;
    case 'token-revoked':
      for (const [hash, { id }] of state.tokens) if (id === event.id) state.tokens.delete(hash);
      return;
    case 'setting-changed': {
      const { type, ...override } = event;
      const others = state.overrides.filter(
        ({ name, repos, mode }) => name !== event.name || repos !== event.repos || mode !== event.mode,
      );
      state.overrides = event.value === null ? others : [...others, override];
      return;
    }
    case 'capture-changed':
      state.capture = event.repos;
      return;
    case 'policy-frozen':
      state.frozen.set(frozenKey(event), event.policy);
      return;
    case 'policy-thawed':
      state.frozen.delete(frozenKey(event));
      return;
    case 'admin-acted':
    case 'erased':
      return;
    default:
      evolveTrialBook(state.trials, { ...recorded, event });
  }
}
