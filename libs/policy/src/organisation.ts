import { accountOf } from '@economizer/budgets/accounts';
import type { Budget } from '@economizer/contracts/budgets';
import type { Recorded } from '@economizer/contracts/events';
import type { OrganisationEvent, Override, Token, Veto } from '@economizer/contracts/organisation';
import type { Trial } from '@economizer/contracts/ledger';
import { evolveTrials } from '@economizer/experiments/trials/trials';
import { evolveSharedDecisions, type SharedDecisions } from '@economizer/skills/sharing/review';
import { decisionIn, type PolicyDecision } from './history/decisions';
import { type Rollback, sameAudience } from './rollback';

const pruneEvery = 1_000;
const decisionsKept = 10_000;

/** The state that the organisation's stream of events builds. */
export interface OrganisationState {
  position: number;
  /** Those not revoked, by the hash of their secret. */
  tokens: Map<string, Token>;
  overrides: Override[];
  capture: string[];
  /** From a key that was given up to the one that it stands for, which is never an alias itself. */
  aliases: Map<string, string>;
  /** The patterns of the paused repositories. */
  paused: string[];
  /** Those in force, oldest first. */
  rollbacks: Rollback[];
  /** By repository. */
  vetoes: Map<string, Veto[]>;
  /** Oldest first. */
  trials: Trial[];
  sharedSkills: SharedDecisions;
  /** The newest of those that can change a policy, oldest first. */
  decisions: (PolicyDecision & { seq: number; at: number })[];
  /** By `accountOf` their scope. */
  budgets: Map<string, Budget>;
}

export function newOrganisation(): OrganisationState {
  return {
    position: 0,
    tokens: new Map(),
    overrides: [],
    capture: [],
    aliases: new Map(),
    paused: [],
    rollbacks: [],
    vetoes: new Map(),
    trials: [],
    sharedSkills: [],
    decisions: [],
    budgets: new Map(),
  };
}

export function aliasesOf({ aliases }: OrganisationState, repo: string): string[] {
  return [...aliases].flatMap(([alias, to]) => (to === repo ? alias : []));
}

/** An event of an unknown type, as a newer release may write, changes nothing. */
export function evolveOrganisation(state: OrganisationState, recorded: Recorded<OrganisationEvent>): void {
  const { event } = recorded;
  state.position = recorded.seq;
  // Expired tokens are dropped now and then, since every sign-in adds one.
  if (recorded.seq % pruneEvery === 0)
    for (const [hash, { expiresAt }] of state.tokens) if (expiresAt <= recorded.at) state.tokens.delete(hash);
  const decision = decisionIn(event, state.trials);
  if (decision && state.decisions.push({ ...decision, seq: recorded.seq, at: recorded.at }) > decisionsKept)
    state.decisions.shift();
  switch (event.type) {
    case 'token-issued':
      state.tokens.set(event.hash, event.token);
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
    case 'alias-added':
      // Two admins may have acted at once, each unaware of the other.
      if (state.aliases.has(event.repo) || state.aliases.has(event.to)) return;
      for (const alias of [event.repo, ...aliasesOf(state, event.repo)]) state.aliases.set(alias, event.to);
      return;
    case 'alias-removed':
      state.aliases.delete(event.repo);
      return;
    case 'paused':
    case 'resumed':
      state.paused = state.paused.filter((repos) => repos !== event.repos);
      if (event.type === 'paused') state.paused.push(event.repos);
      return;
    case 'vetoed':
      state.vetoes.set(event.repo, [...(state.vetoes.get(event.repo) ?? []), event]);
      for (const { repo, restored } of state.rollbacks)
        if (repo === event.repo && event.tool) restored.push(event.tool);
      return;
    case 'policy-frozen':
    case 'policy-thawed':
      state.rollbacks = state.rollbacks.filter((each) => !sameAudience(each, event));
      if (event.type === 'policy-frozen') state.rollbacks.push({ ...event, restored: [] });
      return;
    case 'trial-started':
    case 'trial-stopped':
    case 'trial-restarted':
    case 'trial-promoted':
    case 'trial-rolled-back':
      evolveTrials(state.trials, { ...recorded, event });
      return;
    case 'shared-skill-decided':
      state.sharedSkills = evolveSharedDecisions(state.sharedSkills, event);
      return;
    case 'budget-set':
      state.budgets.set(accountOf(event.budget), event.budget);
      return;
    case 'budget-removed':
      state.budgets.delete(accountOf(event.scope));
      return;
    case 'admin-acted':
    case 'erased':
  }
}
