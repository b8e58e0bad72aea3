import type { TracePart } from '@economizer/contracts/trace';
import { learners } from '@economizer/policy/learners';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { digestOf } from '@economizer/traces/digest/digest';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, seconds } from './benchmark';
import { feederOf, ingest, unlimited } from './service/feeding';
import { watchMemory } from './service/usage';
import { freshTasks, type Parcel, parcelsFor } from './service/workload';

let repositories = 0;
const newRepository = (): string => `github.com/acme/growth-${++repositories}`;

/** Every seventh, round and round, so that any stretch has the same mix of agents and sizes. */
function tasksOf(count: number): TracePart[] {
  const tasks: TracePart[] = [];
  while (tasks.length < count) {
    const all = freshTasks().flatMap((each) => each.tasks);
    for (let start = 0; start < 7; start++) tasks.push(...all.filter((_, index) => index % 7 === start));
  }
  return tasks.slice(0, count);
}

/** Each gives its input at a scale of 1 or 10. */
const dimensions: Record<string, (scale: number) => Parcel[]> = {
  'tasks in a repository (900 to 9,000)': (scale) => parcelsFor(newRepository(), tasksOf(900 * scale), 20),
  'repositories (300 to 3,000)': (scale) => {
    const tasks = tasksOf(900 * scale);
    return Array.from({ length: 300 * scale }).flatMap(() => parcelsFor(newRepository(), tasks.splice(0, 3), 3));
  },
  'turns in each of 20 tasks (about 1,000 to 10,000)': (scale) => {
    const events = tasksOf(1_000 * scale).flatMap((task) => task.events);
    const tasks = tasksOf(20).map((task) => ({ ...task, events: events.splice(0, 2_200 * scale) }));
    return parcelsFor(newRepository(), tasks, 1);
  },
};

async function throughTheService(): Promise<Figure[]> {
  const service = await startService('embedded', { env: unlimited });
  const feeder = await feederOf(service);
  const memory = watchMemory(service);
  const timed = (parcels: Parcel[]): Promise<number> => seconds(() => ingest(service, feeder, parcels, 8));
  try {
    const figures: Figure[] = [];
    for (const [what, inputOf] of Object.entries(dimensions)) {
      await timed(inputOf(1)); // Warms the code up.
      const baseline = { what: 'the smaller', value: await timed(inputOf(1)) };
      figures.push({ what, value: await timed(inputOf(10)), unit: 's', baseline, mustReach: { atMost: 12 } });
    }
    return [...figures, ...memory()];
  } finally {
    await feeder.close();
    await service.stop();
  }
}

async function withHistory(): Promise<Figure[]> {
  const memory = new InMemory(learners, presetSettings('default'));
  const learn = async (count: number): Promise<number> => {
    const digests = tasksOf(count).map((task) => digestOf(task, { id: 'fleet', trusted: true }));
    return (1e6 * (await seconds(() => digests.map((digest) => memory.add({ type: 'task-closed', digest }))))) / count;
  };
  const kilobytes = (): number => JSON.stringify(learners.map((learner) => memory.state(learner))).length / 1000;
  await learn(2_000);
  const early = { size: kilobytes(), cost: await learn(2_000) };
  await learn(16_000);
  const what = 'after 2,000';
  return [
    {
      what: "all learners' state after 20,000 tasks",
      value: kilobytes(),
      unit: 'kB',
      baseline: { what, value: early.size },
    },
    {
      what: 'learning one more task then',
      value: await learn(2_000),
      unit: 'µs',
      baseline: { what, value: early.cost },
    },
  ];
}

export default { run: async () => [...(await throughTheService()), ...(await withHistory())] } satisfies Benchmark;
