import type { Lever } from '../lever';
import { agents } from './agents';

/** It has no simulation: how often a first attempt fails, only a trial shows. */
export const escalate: Lever = {
  name: 'escalate',
  title: 'Escalation',
  summary: "Under `run --verify`, work more cheaply first, and go on at the agent's own setting if the check fails.",
  risk: 'slower; may cost more',
  modes: {},
  defaultValue: 'once',
  chooses: ['model', 'effort'],
  describe: () => 'a cheaper attempt first, and one more if its check fails',
  agents,
};
