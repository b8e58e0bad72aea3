import type { AgentBinding, AgentContext } from '../binding';

export const effortVariable = 'CLAUDE_CODE_EFFORT_LEVEL';

/** Only the lowest level is sure to be no higher than the agent's own. For the others, the mod reads that first. */
const takesFlag = ({ canAddFlags }: AgentContext, level: string): boolean => canAddFlags && level === 'low';

export const claudeCode: AgentBinding = {
  chosenBy: /(^|\.)(--effort|effortLevel|maxEffortLevel|CLAUDE_CODE_EFFORT_LEVEL)$/,
  isSupported: (context, level) => context.hasPlugin || takesFlag(context, level),
  variables: [effortVariable],
  apply: (level, context) => (takesFlag(context, level) ? { args: [`--effort=${level}`] } : {}),
};
