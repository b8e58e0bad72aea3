import { startWatch, type Watch, watch } from '@economizer/loops/watcher';
import { edit, fails, passes, read, rounds, stepsOf } from '../test/loops/calls';
import { guardOf } from '../test/loops/guards';
import { type Benchmark, seconds } from './benchmark';

const repeats = 200;

/** What the loop rules add to one tool call, in a task with a full window and a failure in every fifth call. */
export default {
  async run() {
    const guard = guardOf([]);
    const steps = stepsOf(
      rounds(200, (n) => [
        read(`src/part${n}.ts`),
        edit(`src/part${n}.ts`),
        fails('npm test', 'TypeError: total is not a function'),
        edit(`src/part${n}.ts`),
        passes('npm test'),
      ]),
    );
    const microseconds = async (keep: (state: Watch) => Watch): Promise<number> => {
      const total = await seconds(() => {
        for (let task = 0; task < repeats; task++) {
          let state = startWatch();
          for (const step of steps) watch((state = keep(state)), step, guard);
        }
      });
      return (total * 1e6) / (repeats * steps.length);
    };
    const stored = (state: Watch): Watch => JSON.parse(JSON.stringify(state)) as Watch;
    return [
      { what: 'loop rules for one call', value: await microseconds((state) => state), unit: 'µs' },
      { what: 'the same, with the state stored as JSON between calls', value: await microseconds(stored), unit: 'µs' },
    ];
  },
} satisfies Benchmark;
