import type { Lever } from '../lever';
import { agents } from './agents';
import { trigger } from './trigger';

/** It has no simulation: a smaller model may need more turns, so token prices alone show no saving. */
export const subagentModel: Lever = {
  name: 'subagent-model',
  title: 'Subagent model',
  summary: "Run subagents on a model one size below their parent's, unless the call or their definition names one.",
  risk: 'task success',
  modes: { default: 'observe', lean: 'on' },
  defaultValue: 'read-only',
  accepts: ['read-only', 'all'],
  describe: (types) => `one size down for ${types} subagents`,
  trigger,
  agents,
};
