import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient, type WriteConcernSettings } from 'mongodb';
import type { TraceBatch } from '@economizer/contracts/trace';
import { learned } from '../test/harness/batches';
import { whyMissing } from '../scripts/packages/programs';
import { scratchFolder } from '../test/harness/scratch';
import { clusterPrograms, startServers } from '../scripts/cluster/servers';
import { type Service, type ServiceKind, startService } from '../test/harness/service';
import { type Benchmark, type Figure, percentile, seconds, Skipped } from './benchmark';
import { type Feeder, feederOf, ingest } from './service/feeding';
import { watchMemory } from './service/usage';
import { type Parcel, parcelsOf, piecemeal, source } from './service/workload';

const rounds = 3;
/** As `import` and a backed-up spool send them, and as `run` does for a long task and for a short one. A round takes seconds. */
const shapes = [
  { what: '20 tasks a batch', parcels: () => parcelsOf(8, 20), atOnce: 16 },
  { what: 'a task in four batches', parcels: () => piecemeal(4), atOnce: 64 },
  { what: 'one task a batch', parcels: () => parcelsOf(4, 1), atOnce: 64 },
];

async function median(measure: () => Promise<number>): Promise<number> {
  await measure(); // Warms the code up.
  const samples: number[] = [];
  for (let round = 0; round < rounds; round++) samples.push(await measure());
  return percentile(samples, 0.5);
}

async function insertRate(writeConcern: WriteConcernSettings): Promise<number> {
  const servers = await startServers(scratchFolder());
  const client = new MongoClient(servers.target.mongodbUrl, { writeConcern });
  try {
    return await median(async () => {
      const events = parcelsOf(4, 20).flatMap(({ body }) =>
        (JSON.parse(body) as TraceBatch).parts.flatMap((part) => part.events),
      );
      const took = await seconds(async () => {
        for (let from = 0; from < events.length; from += 100)
          await client
            .db()
            .collection('events')
            .insertMany(events.slice(from, from + 100));
      });
      return events.length / took;
    });
  } finally {
    await client.close();
    await servers.stop();
  }
}

/** The 99th percentile, in ms, from sending a task until its policy is served. Tasks start on time, however slow the last. */
async function freshness(
  service: Service,
  feeder: Feeder,
  parcels: Parcel[],
  eventsPerSecond: number,
): Promise<number> {
  let due = performance.now();
  const samples: Promise<number>[] = [];
  for (const parcel of parcels) {
    if (due > performance.now()) await sleep(due - performance.now());
    const start = Math.min(due, performance.now());
    const served = feeder.send(parcel).then((head) => learned(service.api, parcel.repo, head));
    samples.push(served.then(() => performance.now() - start));
    due += (1000 * parcel.events) / eventsPerSecond;
  }
  return percentile(await Promise.all(samples), 0.99);
}

async function figuresOf(kind: ServiceKind, baseline: Figure['baseline']): Promise<Figure[]> {
  const service = await startService(kind);
  const feeder = await feederOf(service);
  const memory = watchMemory(service);
  const name = kind === 'cluster' ? 'cluster, over NATS' : 'embedded, over HTTP';
  try {
    const figures: Figure[] = [];
    let top = 0;
    for (const { what, parcels, atOnce } of shapes) {
      top = await median(() => ingest(service, feeder, parcels(), atOnce));
      figures.push({ what: `${name}, ${what}`, value: top, unit: 'events/s', baseline });
    }
    const paces = [
      { what: 'nearly idle', parcels: parcelsOf(1, 1).slice(0, 200), rate: top / 20, atMost: 250 },
      { what: 'at half the top load', parcels: parcelsOf(4, 1), rate: top / 2, atMost: 2_000 },
    ];
    for (const { what, parcels, rate, atMost } of paces) {
      const value = await freshness(service, feeder, parcels, rate);
      figures.push({
        what: `${kind}, from a task's end to its policy, ${what}, p99`,
        value,
        unit: 'ms',
        mustReach: { atMost },
      });
    }
    return [...figures, ...memory()];
  } finally {
    await feeder.close();
    await service.stop();
  }
}

export default {
  async run() {
    const missing = whyMissing(clusterPrograms);
    if (missing) throw new Skipped(`its servers are ${missing}`);
    const baseline = { what: 'insertMany', value: await insertRate({ w: 'majority' }) };
    // A single mongod acknowledges `majority` before its journal is written. The service waits for the journal.
    const journaled = {
      what: `insertMany that waits for the journal, of the events of ${source}`,
      value: await insertRate({ w: 1, journal: true }),
      unit: 'events/s',
      baseline,
    };
    return [journaled, ...(await figuresOf('cluster', baseline)), ...(await figuresOf('embedded', baseline))];
  },
} satisfies Benchmark;
