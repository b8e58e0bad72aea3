import type { Skipped } from './binding';

const reasons: Record<Skipped, string> = {
  'chosen-by-user': 'A flag or setting has chosen a value already, and that is left alone.',
  'turned-off': 'It was turned off with `economizer off` or ECONOMIZER_OFF.',
  unsupported: 'The agent cannot take it with this model, login or way of starting.',
  'no-effect': "The agent's own value is no higher.",
};

/** Why a lever that the policy serves was not applied. */
export function describeSkipped(lever: string, skipped: Skipped): string {
  if (lever !== 'tools' || skipped !== 'unsupported') return reasons[skipped];
  return 'Hooks alone cannot mask tools here. `economizer run` can, and so can `economizer install --launcher`.';
}
