import { setTimeout as sleep } from 'node:timers/promises';
import { erase, exportData } from '@economizer/contracts/api/data';
import { rebuild } from '@economizer/contracts/api/policy';
import { openPlatform } from '@economizer/platform/open';
import { pageCollection, recordCollection, stateCollection } from '@economizer/runtime/projections/storage';
import { versionCollection } from '@economizer/platform/streams/collections';
import { learners } from '@economizer/policy/learners';
import { learned, request, shell, taskPart } from '../harness/batches';
import { serviceNames } from '../../scripts/cluster/services';
import type { Daemon } from '../../scripts/cluster/daemon';
import { type ScriptedModel, startModel } from '../harness/model/server';
import { describeBothWays, type Service, startService } from '../harness/service';
import { eventually, until } from '../harness/until';
import { audiencesOf, faultsIn, rebuiltFrom, servedBy, type Streams, streamsOf, totalsOf } from './audit';
import { Dice, seed } from './dice';
import { Fleet } from './fleet';
import { actors, liveTasks, modelFact, puzzlingTasks, sentWhole, type Task, taskOf, wavesOf } from './load';

type Fault = [name: string, inject: () => Promise<unknown>];

/** A job whose worker was killed comes back after BullMQ's lock and its check for stalled jobs, 30 s each. */
const recoveryMs = 240_000;
const secret = 'quuxtool';
jest.setTimeout(3_600_000);

/** The last words of processes that ended unasked, which a later restart would hide. */
const deaths: string[][] = [];
const noteDeath = ({ diedAlone, output }: Daemon) => diedAlone && deaths.push(output.slice(-20));

const crash = async (daemon: Daemon) => {
  noteDeath(daemon);
  await daemon.kill();
  await daemon.start();
};

function faultsOf({ cluster, servers, processes }: Service, dice: Dice): Fault[] {
  if (!cluster || !servers)
    return Array.from({ length: 20 }, () => ['kill -9 of the server', () => crash(processes[0]!)]);
  const kills = serviceNames.flatMap((name): Fault[] => {
    const replicas = cluster.of(name).map((replica) => replica.process);
    const one = dice.pick(replicas);
    return [
      [`kill -9 of one ${name}`, () => crash(one)],
      [`kill -9 of every ${name}`, () => Promise.all(replicas.map(crash))],
    ];
  });
  const restarts = [servers.nats, servers.mongodb, servers.redis].flatMap((server): Fault[] => [
    [`restart of ${server.options.name}`, () => server.restart()],
    [`kill -9 of ${server.options.name}`, () => crash(server)],
  ]);
  return [...kills, ...restarts, ['wiped JetStream', servers.wipeJetStream], ['flushed Redis', servers.flushRedis]];
}

describe(`with seed ${seed}`, () => {
  describeBothWays('crashes under load', (kind) => {
    const dice = new Dice();
    let model: ScriptedModel;
    let service: Service;
    let fleet: Fleet;
    let tasks: Task[];
    let streams: Streams;
    let puzzling: string[];
    const log: string[] = [];

    /** Asks again, as an admin would, until the api has answered. */
    const insist = <Result>(what: string, ask: () => Promise<Result>) => until(what, ask, recoveryMs);

    /** One actor's tasks, which teach a skill with `secret` in it, are erased while verdicts keep correcting them. */
    async function eraseUnderFire(repos: string[]) {
      const events = [request(), shell(`${secret} x`, `bash: ${secret}: command not found`), shell(`${secret}3 x`)];
      const doomed = repos.flatMap((repo) =>
        Array.from({ length: 6 }, () => taskOf(repo, 'leaver', taskPart({ events }))),
      );
      await fleet.send(sentWhole(doomed));
      const delayMs = dice.below(300);
      return async () => {
        let erased = false;
        const correcting = doomed.map(async ({ actor, id }) => {
          for (let success = true; !erased; success = !success) await fleet.send([{ actor, task: id, success }]);
        });
        const erasing = insist('the erasure', () => service.api.call(erase, { body: { actor: 'leaver' } }));
        await sleep(delayMs);
        await crash(service.cluster?.of('api')[0]!.process ?? service.processes[0]!);
        await erasing.finally(() => (erased = true));
        await Promise.all(correcting);
      };
    }

    beforeAll(async () => {
      // Slow enough that kills and flushes find jobs under way.
      model = await startModel(() => sleep(1_500, { text: JSON.stringify({ facts: [modelFact] }) }));
      service = await startService(kind, {
        replicas: 2,
        env: {
          ECONOMIZER_MODEL: 'scripted',
          ECONOMIZER_MODEL_URL: `${model.url}/v1`,
          ECONOMIZER_MODEL_PER_MINUTE: '1000',
          ECONOMIZER_MODEL_DAILY_USD: '1000',
          ECONOMIZER_SWEEP_SECONDS: '3',
          // So that tasks whose parts a fault holds up are closed early, and corrected.
          ECONOMIZER_ABANDON_MINUTES: '0.2',
        },
      });
      fleet = await Fleet.of(service, [...actors, 'leaver']);
      tasks = liveTasks(dice);
      const rebuilding: Fault = ['rebuild', () => insist('a rebuild', () => service.api.call(rebuild, { body: {} }))];
      const erasing = await eraseUnderFire([...new Set(tasks.map(({ repo }) => repo))].slice(0, 2));
      const faults = dice.shuffled<Fault>([...faultsOf(service, dice), rebuilding, rebuilding, ['erasure', erasing]]);
      const waves = wavesOf(tasks, faults.length, dice);
      puzzling = faults.map((_, index) => `example.com/acme/puzzle-${index}`);

      const sending: Promise<unknown>[] = [];
      for (const [index, [name, inject]] of faults.entries()) {
        const extra = puzzlingTasks(puzzling[index]!);
        tasks.push(...extra);
        const earlier = fleet.unconfirmed;
        const sent = fleet.send([...sentWhole(extra), ...waves[index]!]);
        sending.push(sent.catch((error: unknown) => error));
        // The moment is a share of the wave, so that a fast machine is still at work too.
        const left = earlier / 2 + waves[index]!.length - dice.below(waves[index]!.length * 0.8);
        await until('the moment', () => fleet.unconfirmed <= left, 10_000).catch(() => undefined);
        log.push(`${name}, with ${fleet.unconfirmed} messages unconfirmed`);
        await inject();
      }
      expect((await Promise.all(sending)).filter(Boolean)).toEqual([]);
    });

    afterAll(async () => {
      const summary = { tasks: tasks?.length, ...fleet?.sent, modelCalls: model.requests.length };
      process.stderr.write(`${kind}: ${JSON.stringify(summary)}\n  ${log.join('\n  ')}\n`);
      await service?.stop();
      await model.stop();
    });

    it('was sent what it is meant to withstand, and no process died by itself', () => {
      const { nats, ...others } = fleet.sent;
      expect(Math.min(...Object.values(others), kind === 'cluster' ? nats : Infinity)).toBeGreaterThan(20);
      service.processes.forEach(noteDeath);
      expect(deaths.splice(0)).toEqual([]);
    });

    it('stores each task once, with its exact tokens and its verdict, and answers every question', async () => {
      await eventually(async () => {
        streams = await streamsOf(service);
        expect(faultsIn(streams, tasks)).toEqual([]);
        expect(rebuiltFrom(streams, []).unanswered).toBe(0);
      }, recoveryMs);
    });

    it('serves exact totals, and the policies of a rebuild in memory, on every replica', async () => {
      const audiences = audiencesOf(tasks);
      const { policies } = rebuiltFrom(streams, audiences);
      const expected = { policies, totals: totalsOf(tasks) };
      await eventually(async () => {
        for (const { policies: served, totals } of await servedBy(service, audiences)) {
          expect({ policies: served, totals }).toEqual(expected);
        }
      });
      const taught = audiences.filter((_, index) =>
        policies[index]!.skills.some(({ text }) => text === modelFact.text),
      );
      expect(taught.map(({ repo }) => repo)).toEqual(puzzling);
    });

    it("serves the same policies, books and reasons after the services' own rebuild, which asks no model", async () => {
      const audiences = audiencesOf(tasks);
      const before = { served: await servedBy(service, audiences), calls: model.requests.length };
      for (const { repo, head } of (await service.api.call(rebuild, { body: {} })).repos) {
        await learned(service.api, repo, head);
      }
      await eventually(async () => {
        expect({ served: await servedBy(service, audiences), calls: model.requests.length }).toEqual(before);
      });
    });

    it('keeps nothing of the erased actor in any stream, state, page or served version', async () => {
      expect((await service.api.call(exportData, {})).includes(secret)).toBe(false);
      await service.pause();
      const platform = await openPlatform(service.servers?.target ?? { dataFolder: `${service.dataFolder}/data` });
      const holding: string[] = [];
      for (const shelf of [
        versionCollection,
        ...learners.flatMap(({ name }) => [stateCollection(name), pageCollection(name), recordCollection(name)]),
      ]) {
        for (const { key } of await platform.documents.list(shelf)) {
          if (JSON.stringify(await platform.documents.get(shelf, key)).includes(secret))
            holding.push(`${shelf} ${key}`);
        }
      }
      await platform.close();
      expect(holding).toEqual([]);
    });
  });
});
