import { setTimeout as sleep } from 'node:timers/promises';
import { openPlatform } from '@economizer/platform/open';
import type { PlatformTarget } from '@economizer/platform/ports';
import { whyMissing } from '../scripts/packages/programs';
import { clusterPrograms } from '../scripts/cluster/servers';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { feederOf, ingest } from './service/feeding';
import { timesOf, watchMemory } from './service/usage';
import { freshTasks, type Parcel, parcelsFor, parcelsOf } from './service/workload';

/** Ten times what a recorder takes at once. */
const overload = 640;

const repositories = 500;

/** As in a large organisation: no two tasks in a row share a repository, so each has every learner load and store a state. */
function scattered(copies: number): Parcel[] {
  const tasks = Array.from({ length: copies }).flatMap(() => freshTasks().flatMap((each) => each.tasks));
  return tasks.flatMap((task, index) => parcelsFor(`github.com/acme/service-${index % repositories}`, [task], 1));
}

/** The most batches that waited in the queue during `work`. */
async function peakBacklog(target: PlatformTarget, work: () => Promise<unknown>): Promise<number> {
  const platform = await openPlatform(target);
  let peak = 0;
  const ended = work().then(() => true);
  while (!(await Promise.race([ended, sleep(200, false)]))) peak = Math.max(peak, await platform.queue.backlog());
  await platform.close();
  return peak;
}

export default {
  async run() {
    const missing = whyMissing(clusterPrograms);
    if (missing) throw new Skipped(`its servers are ${missing}`);
    const service = await startService('cluster', { replicas: 2 });
    const { servers } = service;
    const feeder = await feederOf(service);
    const memory = watchMemory(service);
    try {
      await ingest(service, feeder, scattered(3), 64); // Warms the code up.
      const parcels = scattered(3);
      const before = timesOf(service);
      const rate = await ingest(service, feeder, parcels, 64);
      const shares = Array.from(timesOf(service)).flatMap(([name, times]): Figure[] => {
        const used = times.map((time, index) => time - (before.get(name)?.[index] ?? 0));
        const total = used.reduce((sum, time) => sum + time, 0);
        const busier =
          used.length > 1 ? `, ${Math.round((100 * Math.max(...used)) / total)}% of it on the busier replica` : '';
        return [
          { what: `${name}: processor time for a task${busier}`, value: (1000 * total) / parcels.length, unit: 'ms' },
        ];
      });
      const flood = parcelsOf(10, 5);
      const backlog = servers && (await peakBacklog(servers.target, () => ingest(service, feeder, flood, overload)));
      await ingest(service, feeder, parcelsOf(10, 90), 48);
      return [
        {
          what: `two replicas of every service, one task a batch, ${repositories} repositories`,
          value: rate,
          unit: 'events/s',
        },
        ...shares,
        { what: `peak of the queue, with ${overload} batches in flight`, value: backlog ?? NaN, unit: 'batches' },
        ...memory(`, with ${overload} small batches in flight and then 48 of the largest`),
      ];
    } finally {
      await feeder.close();
      await service.stop();
    }
  },
} satisfies Benchmark;
