import type { AgentBinding, AgentChanges } from '../binding';
import { choosesCompaction, windowVariable } from '../claude/settings';
import { tokensIn } from '../tokens';

/** The tested version's own size, and how far that is below its window. The mod reads both from the agent instead. */
const tested = { tokens: 367_000, reserve: 33_000 };

const atLaunch = (tokens = 0): AgentChanges => ({ env: { [windowVariable]: String(tokens + tested.reserve) } });

export const claudeCode: AgentBinding = {
  chosenBy: choosesCompaction,
  isSupported: ({ canAddFlags, hasPlugin }, size) =>
    hasPlugin || (canAddFlags && (tokensIn(size) ?? Infinity) < tested.tokens),
  agentDefault: () => `${tested.tokens / 1_000}k`,
  variables: [windowVariable],
  apply: (size, { hasPlugin }) => (hasPlugin ? {} : atLaunch(tokensIn(size))),
};
