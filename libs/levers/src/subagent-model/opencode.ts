import type { AgentBinding } from '../binding';

const movedTypes: Record<string, string[] | undefined> = { 'read-only': ['explore'], all: ['explore', 'general'] };

/** The plugin asks only about a built-in type whose definition names no model. */
export const opencode: AgentBinding = {
  isSupported: ({ hasPlugin }) => hasPlugin,
  start: async (context) =>
    new (await import('../model-choice/live')).LiveModel('subagent-model', context, (types, own, type = '') =>
      movedTypes[types]?.includes(type) ? own - 1 : undefined,
    ),
};
