import { type Grant, hasRole } from '@economizer/contracts/access';
import { type Alert, eachPerson, type Scope } from '@economizer/contracts/budgets';
import { matchesAny } from '@economizer/contracts/repository';

/** A person sees their own. Any other budget tells of every repository that it may count, so a token must cover those. */
export function maySeeBudget(grant: Grant, { actor, repos = '*' }: Scope, seesOtherActors: boolean): boolean {
  if (actor === grant.actor || actor === eachPerson) return true;
  return (actor ? seesOtherActors : hasRole(grant, 'viewer')) && matchesAny(grant.repos, repos);
}

/** A runaway conversation is shown to its actor and its repository's admins, as its tasks are. */
export function maySeeAlert(grant: Grant, alert: Alert, seesOtherActors: boolean): boolean {
  if (alert.kind === 'threshold') return maySeeBudget(grant, alert, seesOtherActors);
  return matchesAny(grant.repos, alert.repo) && (alert.actor === grant.actor || hasRole(grant, 'admin'));
}
