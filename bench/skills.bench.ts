import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { skillProposer } from '@economizer/skills/proposer';
import { arrivals, perform } from '../test/simulation/organisation';
import { type Benchmark, seconds } from './benchmark';

/** No task is given a skill, so nearly all of them fail somewhere and the miner has the most to do. */
const benchmark: Benchmark = {
  async run() {
    const digests = Array.from(arrivals(), (arrival) => perform(arrival, {}));
    const stored = digests.map((digest) => JSON.stringify(digest));
    const memory = new InMemory([skillProposer, detectorEvaluator], presetSettings('default'));
    const parsing = await seconds(() => stored.map((text): unknown => JSON.parse(text)));
    const learning = await seconds(() => digests.map((digest) => memory.add({ type: 'task-closed', digest })));
    const state = JSON.stringify([memory.state(skillProposer), memory.state(detectorEvaluator)]);
    return [
      {
        what: 'skills: mining and testing simulated tasks',
        value: digests.length / learning,
        unit: 'tasks/s',
        baseline: { what: 'parsing the same digests', value: digests.length / parsing },
      },
      { what: 'skills: state of both learners after 10,000 tasks', value: state.length / 1000, unit: 'kB' },
    ];
  },
};

export default benchmark;
