import { getRepositorySavings, getSavings, listTotals, rankRepositories } from '@economizer/contracts/api/savings';
import { listTrials, startTrial } from '@economizer/contracts/api/trials';
import { startService } from '../test/harness/service';
import { send } from '../test/ledger/send';
import { inArm, inTrial, june, minute, part, request } from '../test/ledger/tasks';
import { type Benchmark, type Figure, percentile, seconds } from './benchmark';

const repositories = 1_000;
const tasksEach = 100;
const sendersAtOnce = 8;
const repoOf = (index: number): string => `github.com/acme/service-${index}`;

/** Synthetic tasks, each on a day of its own: the books then have a row for every task, which is their worst case. */
export default {
  onRequest: true,
  async run() {
    const service = await startService('embedded');
    const { api } = service;
    try {
      const { id } = await api.call(startTrial, { body: { lever: 'effort' } });
      const turns = [
        request({ cacheWrite: 12_000, output: 400 }),
        request({ cacheRead: 12_000, cacheWrite: 900, output: 700 }),
      ];
      const task = (_: unknown, day: number): ReturnType<typeof part> =>
        part(turns, {
          ...(day % 10 ? inTrial(id, day % 2 > 0) : inArm(false)),
          startedAt: june + day * 1_440 * minute,
          success: true,
        });
      const sender = async (_: unknown, first: number): Promise<void> => {
        for (let index = first; index < repositories; index += sendersAtOnce) {
          await send(api, repoOf(index), Array.from({ length: tasksEach }, task));
        }
      };
      await Promise.all(Array.from({ length: sendersAtOnce }, sender));

      const summary = (): Promise<unknown> => api.call(getSavings, { query: {} });
      const figure = (what: string, time: number): Figure => ({
        what,
        value: time * 1000,
        unit: 'ms',
        mustReach: { atMost: 1000 },
      });
      const figures = [figure('first report after 100,000 new tasks in 1,000 repositories', await seconds(summary))];
      for (const [what, call] of Object.entries({
        summary,
        'spend by day': () => api.call(listTotals, { query: { by: 'day', limit: 400 } }),
        'repositories ranked': () => api.call(rankRepositories, { query: {} }),
        "one repository's curve": () => api.call(getRepositorySavings, { query: { repo: repoOf(0) } }),
        trials: () => api.call(listTrials, { query: {} }),
      })) {
        const times: number[] = [];
        while (times.length < 9) times.push(await seconds(call));
        figures.push(figure(`${what}, median`, percentile(times, 0.5)));
      }
      return figures;
    } finally {
      await service.stop();
    }
  },
} satisfies Benchmark;
