import { setTimeout as sleep } from 'node:timers/promises';
import { Service as Connection } from '@economizer/adapter/service/service';
import { issueToken } from '@economizer/contracts/api/admin';
import { listParked } from '@economizer/contracts/api/data';
import { sendEvents } from '@economizer/contracts/api/ingest';
import { limits } from '@economizer/contracts/limits';
import { learned, request, taskPart } from '../harness/batches';
import { scratchFolder } from '../harness/scratch';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { faultsIn, streamsOf } from './audit';
import { Dice, seed } from './dice';
import { apiUrls } from './fleet';
import { liveTasks, type Task } from './load';

const noisyRepo = 'example.com/acme/noisy';
/** More than two recorders handle at once. */
const senders = 160;
const quietTasks = 25;
jest.setTimeout(600_000);

const batchOf = (parts: unknown) => JSON.stringify({ v: 1, repo: noisyRepo, parts });
const poisons = [
  'not JSON',
  batchOf([taskPart()]).slice(0, -9),
  batchOf([taskPart({ task: { mode: 'idle' } })]),
  batchOf([taskPart({ events: Array(20_000).fill({ type: 'request' }) })]),
  batchOf(Array(limits.partsPerBatch + 1).fill({})),
  batchOf('NEST').replace('"NEST"', '['.repeat(20_000) + ']'.repeat(20_000)),
  batchOf([taskPart({ events: [request(-1)] })]),
  // Valid, but it can never be complete.
  batchOf([taskPart({ from: limits.eventsPerTask })]),
];

describe(`with seed ${seed}`, () => {
  describeBothWays('a noisy repository', (kind) => {
    const dice = new Dice();
    const sent: Task[] = [];
    let unsent: Task[];
    let service: Service;
    let token: string;

    beforeAll(async () => {
      service = await startService(kind, { replicas: 2 });
      ({ token } = await service.api.call(issueToken, { body: { actor: 'noisy' } }));
      unsent = liveTasks(dice).map((task) => ({ ...task, verdict: undefined }));
    });
    afterAll(() => service?.stop());

    /** Sends each task once, with no second try, and waits until its policy is served. */
    async function quietWork(beside: string) {
      const times: number[] = [];
      for (const task of unsent.splice(0, quietTasks)) {
        const start = performance.now();
        const { head } = await service.api.call(sendEvents, { body: { v: 1, repo: task.repo, parts: [task.whole] } });
        await learned(service.api, task.repo, head);
        sent.push(task);
        times.push(Math.round(performance.now() - start));
      }
      times.sort((a, b) => a - b);
      process.stderr.write(
        `${kind}, beside ${beside}: median ${times[quietTasks >> 1]} ms, slowest ${times.at(-1)} ms\n`,
      );
    }

    /** Over every way in, without backing off, for as long as the quiet repositories work. Counts the receipts. */
    async function amid(what: string, nextBody: (count: number) => string) {
      const connections = apiUrls(service).flatMap((url) =>
        [undefined, service.servers?.target.natsUrl].map((nats) => {
          const env = { ECONOMIZER_URL: url, ECONOMIZER_NATS_URL: nats, ECONOMIZER_TOKEN: token };
          return new Connection({ ...env, ECONOMIZER_HOME: scratchFolder() });
        }),
      );
      const receipts = { stored: 0, busy: 0, refused: 0, none: 0 };
      let [count, noisy] = [0, true];
      const noise = Array.from({ length: senders }, async (_, index) => {
        const transport = await connections[index % connections.length]!.transport();
        while (noisy) {
          const receipt = await transport.send(nextBody(count++)).catch(() => sleep(10));
          receipts[receipt?.status ?? 'none'] += 1;
        }
      });
      try {
        await until('the noise is at its height', () => count > 2 * senders);
        await quietWork(what);
      } finally {
        noisy = false;
        await Promise.all(noise);
        await Promise.all(connections.map((each) => each.close()));
        process.stderr.write(`  its receipts: ${JSON.stringify(receipts)}\n`);
      }
      return receipts;
    }

    it('is absent at first, for comparison', async () => {
      await quietWork('nothing');
      expect(faultsIn(await streamsOf(service), sent)).toEqual([]);
    });

    it('that sends poison is refused, and no batch of another is', async () => {
      const receipts = await amid('poison', (count) => poisons[count % poisons.length]!);
      expect(receipts.refused).toBeGreaterThan(senders);
      expect(faultsIn(await streamsOf(service), sent)).toEqual([]);
      // Over HTTP the sender hears the reason; over NATS it may not listen.
      const { batches } = await service.api.call(listParked, {});
      expect(new Set(batches.map(({ actor }) => actor))).toEqual(new Set(kind === 'cluster' ? ['noisy'] : []));
    });

    it.each([
      ['tasks', 0],
      ['batches of nearly the largest size', limits.batchBytes - 100],
    ])('that floods with %s is told to wait, and no other is', async (what, size) => {
      const { whole } = unsent.pop()!;
      const body = batchOf([{ ...whole, task: { ...whole.task, conversation: 'NUMBER' } }]);
      const padding = ' '.repeat(Math.max(0, size - Buffer.byteLength(body)));
      const receipts = await amid(
        `a flood of ${what}`,
        (count) => body.replace('NUMBER', `${size}-${count}`) + padding,
      );
      expect(Math.min(receipts.busy, receipts.stored)).toBeGreaterThan(0);
      const streams = await streamsOf(service);
      streams.delete(noisyRepo);
      expect(faultsIn(streams, sent)).toEqual([]);
    });
  });
});
