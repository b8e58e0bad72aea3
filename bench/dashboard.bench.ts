import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { startTrial } from '@economizer/contracts/api/trials';
import { batchesOf } from '@economizer/traces/batches';
import { syntheticHistory } from '../apps/cli/src/demo/history';
import { deliver, untilLearned } from '../apps/cli/src/import/send';
import { pagesOf } from '../test/dashboard/pages';
import { startBrowser, visit } from '../test/harness/browser';
import { whyMissing } from '../scripts/packages/programs';
import { type Service, startService } from '../test/harness/service';
import { type Benchmark, type Figure, percentile, seconds, Skipped } from './benchmark';

/** About 100 tasks in each repository, on 50 days. */
const size = { repositories: 1_000, days: 50, tasksPerDay: 2.55 };
const sendersAtOnce = 4;
const loads = 5;

/** Gives one of the repositories. */
async function fill({ api }: Service): Promise<string> {
  await api.call(startTrial, { body: { lever: 'effort' } });
  const policy = await api.call(getPolicy, { query: { repo: 'new', agent: 'claude-code', mode: 'headless' } });
  const history = syntheticHistory({ ...size, seed: 1, until: Date.UTC(2026, 6, 1), policy });
  const repos: string[] = [];
  const sender = async (): Promise<void> => {
    for (const { repo, tasks } of history) {
      repos.push(repo);
      await untilLearned(api, repo, (await deliver(api, batchesOf(repo, tasks), () => undefined)).head);
    }
  };
  await Promise.all(Array.from({ length: sendersAtOnce }, sender));
  return repos[0] ?? '';
}

/** From navigation until every answer is shown and every chart drawn. Browser and server share the machine. */
export default {
  onRequest: true,
  async run() {
    const missing = whyMissing(['chromium']);
    if (missing) throw new Skipped(missing);
    const [service, browser] = await Promise.all([startService('embedded'), startBrowser()]);
    try {
      const pages = await pagesOf(service.api, await fill(service));
      const { code } = await service.api.call(createSignInCode, {});
      const page = await browser.newPage();
      const first = await seconds(() => visit(page, service.url + signInPath(code)));
      const { tasks, repositories } = await service.api.call(getSavings, { query: {} });
      const figures: Figure[] = [
        { what: 'synthetic repositories', value: repositories, unit: '', mustReach: { atLeast: 1_000 } },
        { what: 'synthetic tasks', value: tasks, unit: '', mustReach: { atLeast: 100_000 } },
        { what: 'sign-in and overview, with nothing cached in browser or server', value: first * 1000, unit: 'ms' },
      ];
      for (const [name, address] of Object.entries(pages)) {
        const times: number[] = [];
        while (times.length < loads) times.push(await seconds(() => visit(page, address)));
        if (await page.getByRole('alert').count()) throw new Error(`The ${name} page shows an error.`);
        const value = percentile(times, 0.5) * 1000;
        figures.push({ what: `${name}, median load`, value, unit: 'ms', mustReach: { atMost: 1000 } });
      }
      return figures;
    } finally {
      await Promise.all([browser.stop(), service.stop()]);
    }
  },
} satisfies Benchmark;
