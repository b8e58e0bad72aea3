import { trialValue } from '../policy/pin';
import type { LaunchRequest } from './agent';

/** The trial's level, if it was drawn, is one that every agent knows, and the user has set none for this launch. */
export function effortOf({ plan, invocation }: Pick<LaunchRequest, 'plan' | 'invocation'>): string | undefined {
  const effort = trialValue(plan, 'effort') ?? '';
  return invocation.levers.includes('effort') && /^(low|medium|high)$/.test(effort) ? effort : undefined;
}
