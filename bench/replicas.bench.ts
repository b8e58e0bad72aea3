import { whyMissing } from '../test/harness/programs';
import { clusterPrograms } from '../test/harness/servers';
import { type Service, startService } from '../test/harness/service';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { feederOf, ingest } from './service/feeding';
import { cpuSeconds, watchMemory } from './service/usage';
import { parcelsOf } from './service/workload';

/** Ten times what a recorder takes at once. */
const overload = 640;

/** For each service, the processor time of its replicas. */
function timesOf({ processes, servers }: Service): Map<string, number[]> {
  const times = new Map<string, number[]>();
  for (const each of [...processes, ...(servers ? [servers.mongodb, servers.nats] : [])]) {
    times.set(each.options.name, [...(times.get(each.options.name) ?? []), cpuSeconds(each)]);
  }
  return times;
}

export default {
  async run() {
    const missing = whyMissing(clusterPrograms);
    if (missing) throw new Skipped(`its servers are ${missing}`);
    const service = await startService('cluster', { replicas: 2 });
    const feeder = await feederOf(service);
    const memory = watchMemory(service);
    try {
      await ingest(service, feeder, parcelsOf(3, 1), 64); // Warms the code up.
      const parcels = parcelsOf(3, 1);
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
      await ingest(service, feeder, parcelsOf(10, 5), overload);
      await ingest(service, feeder, parcelsOf(10, 90), 48);
      return [
        { what: 'two replicas of every service, one task a batch', value: rate, unit: 'events/s' },
        ...shares,
        ...memory(`, with ${overload} small batches in flight and then 48 of the largest`),
      ];
    } finally {
      await feeder.close();
      await service.stop();
    }
  },
} satisfies Benchmark;
