import { type Lever, none } from '../lever';
import { learningSettings, numberOf } from '../setting';
import { agents } from './agents';
import { simulate } from './simulate';
import { trigger } from './trigger';
import { summaryInstructions } from '../compaction-texts';
import { atSizeNotice } from './notice';

/** One conversation has many tasks and their costs vary widely, so the choice needs more of them than others do. */
const learning = learningSettings('compaction', { decay: 0.999, minTasks: 100, priorTasks: 100 });

const startAt = {
  name: 'compaction.startAt',
  description: 'The context size, in thousands of tokens, at which to compact until enough tasks have been seen.',
  default: 200,
  min: 70,
  max: 999,
  isInteger: true,
};

export const compaction: Lever = {
  name: 'compaction',
  title: 'Compaction',
  summary: 'Compact a long conversation at the context size at which that is cheapest.',
  risk: 'forgets detail',
  modes: { default: 'observe', lean: 'on' },
  accepts: { pattern: /^([7-9]\d|[1-9]\d\d)k$/, description: 'a context size from 70k to 999k' },
  settings: [startAt, ...learning.all],
  describe: (size) => (size === none ? "the agent's own size" : `at ${size} tokens`),
  learning: (settings) => ({
    ...learning.of(settings),
    // OpenAI's prices double above 272k, and some of Anthropic's and Google's above 200k.
    candidates: [none, '300k', '250k', '200k', '150k', '100k'],
    start: `${numberOf(settings, startAt)}k`,
  }),
  isEstimated: true,
  simulate,
  trigger,
  summaryInstructions,
  compactionNotice: atSizeNotice,
  agents,
};
