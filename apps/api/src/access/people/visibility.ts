import { type Grant, hasRole } from '@economizer/contracts/access';
import type { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../../http/problem';

// A random id hides little: whoever can filter by it finds the person's pull requests. So viewers are told whose spend
// is whose only where the organisation has chosen to show names.

export function seesOtherActors(grant: Grant, organisation: Organisation): boolean {
  return hasRole(grant, 'admin') || (hasRole(grant, 'viewer') && organisation.settingsFor('*').ledger.showNames);
}

export function maySeeActor(grant: Grant, organisation: Organisation, actor: string): boolean {
  return actor === grant.actor || seesOtherActors(grant, organisation);
}

/** A report that is limited to an actor, or grouped by actor, tells whose its rows are. */
export function checkActors(grant: Grant, organisation: Organisation, actor?: string, isByActor = false): void {
  const tellsOfOthers = actor === undefined ? isByActor : actor !== grant.actor;
  if (tellsOfOthers && !seesOtherActors(grant, organisation))
    throw new Problem(403, "Other actors' spend is shown to admins, and to viewers once `ledger.showNames` is on.");
}
