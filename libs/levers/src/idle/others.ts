import type { AgentBinding, LiveContext, LiveLever } from '../binding';
import { none } from '../lever';
import type { IdlePlan } from './value';

const start = async (context: LiveContext<string>): Promise<LiveLever> =>
  new (await import('./live')).LiveIdle(context, context.agent.isMetered === true);

export const codex: AgentBinding = {
  isSupported: ({ hasServer = false }) => hasServer,
  agentDefault: () => none,
  start,
};

export const pi: AgentBinding = {
  chosenBy: /^compaction\.enabled$/,
  isSupported: ({ hasPlugin, mode }, value) => hasPlugin && mode === 'interactive' && value.includes('compact=return'),
  agentDefault: () => none,
  start,
};

/** The part of a plan that an agent can carry out. */
export function narrowed(plan: IdlePlan, { agent, mode }: { agent: string; mode: string }): IdlePlan {
  const only = (moment: IdlePlan['compact']): IdlePlan['compact'] => (plan.compact === moment ? moment : undefined);
  // Nothing can come between a prompt and its request, and a headless run has no background server.
  if (agent === 'codex')
    return { ...plan, compact: only('expiry'), keepAlives: mode === 'headless' ? 0 : plan.keepAlives };
  // pi has no request that leaves the history alone, and its summaries gain nothing from a warm cache.
  if (agent === 'pi') return { ...plan, compact: only('return'), keepAlives: 0 };
  return plan;
}
