import { issueToken } from '@economizer/contracts/api/admin';
import { listAllTasks, listConversations } from '@economizer/contracts/api/conversations';
import { getFleet } from '@economizer/contracts/api/fleet';
import { dayMs } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { startService } from '../test/harness/service';
import { send } from '../test/ledger/send';
import { costing, inArm, part } from '../test/ledger/tasks';
import { type Benchmark, type Figure, percentile, seconds } from './benchmark';

const size = { repositories: 1_000, actors: 500, actorsEach: 4, tasksByEach: 25, days: 365 };
const sendersAtOnce = 8;

/** A year of synthetic conversations of five tasks. Each repository has several actors, and tasks in every month. */
async function fill(admin: ApiClient): Promise<ApiClient[]> {
  const actors: ApiClient[] = [];
  while (actors.length < size.actors)
    actors.push(new ApiClient(admin.url, (await admin.call(issueToken, { body: {} })).token));
  const sender = async (_: unknown, first: number): Promise<void> => {
    for (let repo = first; repo < size.repositories; repo += sendersAtOnce) {
      const turns = Array.from({ length: size.actorsEach }, (_, index) => repo * size.actorsEach + index);
      const sending = turns.map((turn) => {
        const tasks = Array.from({ length: size.tasksByEach }, (_, index) => {
          const conversation = turn * size.tasksByEach + Math.floor(index / 5);
          const startedAt = Date.now() - ((conversation * 7_919) % size.days) * dayMs;
          const header = { conversation: `c${conversation}`, prompt: index % 5, startedAt, ...inArm(true) };
          return part([costing(0.01 + Math.random() ** 4)], header);
        });
        return send(actors[turn % size.actors] ?? admin, `github.com/acme/service-${repo}`, tasks);
      });
      await Promise.all(sending);
    }
  };
  await Promise.all(Array.from({ length: sendersAtOnce }, sender));
  return actors;
}

/** The lists across repositories, over all time. */
export default {
  onRequest: true,
  async run() {
    const service = await startService(process.env.ECONOMIZER_BENCH_CLUSTER ? 'cluster' : 'embedded');
    const { api } = service;
    try {
      const [person = api] = await fill(api);
      const figures: Figure[] = [];
      for (const [what, call] of Object.entries({
        'the dearest conversations': () => api.call(listConversations, { query: {} }),
        'the newest tasks': () => api.call(listAllTasks, { query: { sort: 'time' } }),
        "one person's own": () => person.call(listConversations, { query: {} }),
        'a filter that matches nothing': () => api.call(listAllTasks, { query: { team: 'none' } }),
        fleet: () => api.call(getFleet, { query: {} }),
      })) {
        const times: number[] = [];
        while (times.length < 7) times.push(await seconds(call));
        const value = percentile(times, 0.5) * 1000;
        figures.push({ what: `${what}, median`, value, unit: 'ms', mustReach: { atMost: 1000 } });
      }
      return figures;
    } finally {
      await service.stop();
    }
  },
} satisfies Benchmark;
