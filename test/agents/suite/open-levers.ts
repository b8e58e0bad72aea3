import type { Invocation } from '@economizer/adapter/agents/agent';
import { AgentLevers } from '@economizer/adapter/policy/levers';

const values = { cache: '5m', effort: 'low', concise: 'Be brief.', 'source-views': 'docs' };

/** Which of these levers a launch would apply. */
export function openLevers(agent: string, { context, mode }: Invocation) {
  return new AgentLevers(agent, { ...context, mode, canAddFlags: true }).usable(values).map(([lever]) => lever);
}
