import { setTimeout as sleep } from 'node:timers/promises';
import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { getPolicy } from '@economizer/contracts/api/policy';
import type { Audience } from '@economizer/contracts/policy';
import { learned } from '../harness/batches';
import { describeWith } from '../harness/needs';
import { clusterPrograms } from '../../scripts/cluster/servers';
import { type Service, startService } from '../harness/service';
import { eventually, until } from '../harness/until';
import { audiencesOf, faultsIn, servedBy, streamsOf, totalsOf } from './audit';
import { Dice, seed } from './dice';
import { apiUrls, Fleet } from './fleet';
import { actors, liveTasks, type Task, wavesOf } from './load';

/** Many sweeps, and longer than a service takes to give a silent NATS up. */
const outageMs = 20_000;
jest.setTimeout(1_800_000);

describe(`with seed ${seed}`, () => {
  describeWith(clusterPrograms, 'outages', () => {
    const dice = new Dice();
    const sent: Task[] = [];
    let unsent: Task[];
    let service: Service;
    let fleet: Fleet;

    function send(count: number) {
      const tasks = unsent.splice(0, count);
      sent.push(...tasks);
      return fleet.send(wavesOf(tasks, 1, dice).flat());
    }

    /** Waits until all that was sent is stored once and served. Gives the policies, on which the replicas agree. */
    async function settled(audiences: Audience[]) {
      await eventually(async () => expect(faultsIn(await streamsOf(service), sent)).toEqual([]), 120_000);
      for (const [repo, { length }] of await streamsOf(service)) {
        for (const url of apiUrls(service)) await learned(new ApiClient(url, service.token), repo, length);
      }
      const [one, other] = await servedBy(service, audiences);
      expect([one!.totals, other]).toEqual([totalsOf(sent), one]);
      return one!.policies;
    }

    const lagOf = (learner: string) =>
      Promise.all(
        service.cluster!.of(learner).map(async ({ url }) => {
          const metrics = await (await fetch(`${url}/metrics`)).text();
          return Number(/^economizer_learner_lag_events\S* (\S+)$/m.exec(metrics)?.[1]);
        }),
      );

    beforeAll(async () => {
      const env = { ECONOMIZER_SWEEP_SECONDS: '2', ECONOMIZER_ABANDON_MINUTES: '0.5' };
      service = await startService('cluster', { replicas: 2, env });
      fleet = await Fleet.of(service, actors);
      unsent = liveTasks(dice);
      await send(100);
    });
    afterAll(() => service?.stop());

    it.each([
      ['dead', 'SIGKILL'],
      ['frozen', 'SIGSTOP'],
    ] as const)(
      'answers every lookup while MongoDB, NATS and Redis are %s, and loses no batch',
      async (how, signal) => {
        const { token } = await service.api.call(issueToken, { body: { actor: how } });
        const audiences = audiencesOf(sent);
        const policies = await settled(audiences);
        expect(policies.some(({ skills }) => skills.length > 0)).toBe(true);

        const servers = [service.servers!.mongodb, service.servers!.nats, service.servers!.redis];
        for (const { pid } of servers) process.kill(pid!, signal);
        const sending = send(30);
        let [lookups, slowestMs] = [0, 0];
        try {
          for (const end = Date.now() + outageMs; Date.now() < end; await sleep(10)) {
            // With a token that no replica has seen in use, and every second time at an address that has no cached answer.
            const api = new ApiClient(dice.pick(apiUrls(service)), token);
            const index = dice.below(audiences.length);
            const repo = audiences[index]!.repo;
            const query = { ...audiences[index]!, repo: lookups++ % 2 ? repo : spelledAnew(repo, dice) };
            const start = performance.now();
            expect(await api.call(getPolicy, { query })).toEqual(policies[index]);
            slowestMs = Math.max(slowestMs, performance.now() - start);
          }
          for (const url of apiUrls(service)) {
            const { status, unreachable } = (await (await fetch(`${url}/readyz`)).json()) as any;
            expect([status, unreachable]).toEqual(['ok', expect.arrayContaining(['MongoDB', 'NATS'])]);
          }
          expect(fleet.unconfirmed).toBeGreaterThanOrEqual(30);
        } finally {
          if (signal === 'SIGSTOP') for (const { pid } of servers) process.kill(pid!, 'SIGCONT');
          await Promise.all(servers.map((server) => server.start()));
        }
        await sending;
        await settled(audiences);
        process.stderr.write(`${how}: ${lookups} lookups answered, the slowest in ${Math.round(slowestMs)} ms\n`);
      },
    );

    it('reports on each replica exactly what a learner has not read', async () => {
      const total = async () => [...(await streamsOf(service)).values()].flat().length;
      const before = await total();
      const proposers = service.cluster!.of('skill-proposer').map((replica) => replica.process);
      await Promise.all(proposers.map((each) => each.kill()));
      await send(40);
      await eventually(async () => {
        const unread = (await total()) - before;
        expect(unread).toBeGreaterThanOrEqual(40);
        expect([await lagOf('detector-evaluator'), await lagOf('ledger')].flat()).toEqual([unread, unread, 0, 0]);
      });
      await Promise.all(proposers.map((each) => each.start()));
      await eventually(async () => expect(await lagOf('detector-evaluator')).toEqual([0, 0]));
    });

    it('stops every process cleanly on SIGTERM under load, and goes on where it was', async () => {
      const sending = send(60);
      const left = fleet.unconfirmed * 0.7;
      await until('the work is under way', () => fleet.unconfirmed < left);
      await service.pause();
      const failed = service.processes.filter(({ exitCode }) => exitCode !== 0);
      const said = failed.map(({ options, output }) => [options.name, ...output.slice(-3)]);
      await service.resume();
      await sending;
      expect(said).toEqual([]);
      await settled(audiencesOf(sent));
    });
  });
});

/** A repository's name means the same in any letter case. */
function spelledAnew(repo: string, dice: Dice): string {
  return Array.from(repo, (letter) => (dice.chance(0.5) ? letter.toUpperCase() : letter)).join('');
}
