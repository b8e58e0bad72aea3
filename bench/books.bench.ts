import { dayMs, dayOf } from '@economizer/format/day';
import { openPlatform } from '@economizer/platform/open';
import { clusterPrograms, startServers } from '../scripts/cluster/servers';
import { startCluster } from '../scripts/cluster/services';
import { whyMissing } from '../scripts/packages/programs';
import { scratchFolder } from '../test/harness/scratch';
import { type Benchmark, type Figure, seconds, Skipped } from './benchmark';
import { repoOf, storeYear } from './books/year';
import { cpuSeconds, megabytes } from './service/usage';

const [repositories, days] = [5_000, 365];
const token = 'benchmark-admin-token-0123456789abcdef';
const daysAgo = (ago: number): string => dayOf(Date.now() - ago * dayMs);

const reports = [
  'savings',
  'savings?from=2020-01-01&to=2020-01-01',
  `savings?month=${daysAgo(40).slice(0, 7)}`,
  `savings?from=${daysAgo(29)}`,
  `savings?from=${daysAgo(200)}&to=${daysAgo(20)}&model=gpt-5`,
  `savings?repos=${repoOf(7)}`,
  'savings/repositories',
  `savings/repositories?from=${daysAgo(29)}`,
  ...['day', 'team', 'actor', 'workload', 'model'].map((by) => `savings/totals?by=${by}`),
  'savings/totals.csv?by=repository',
  'savings/totals?by=day&actor=p7-1',
  'savings/totals?by=day&actor=ci',
  'savings/totals?by=day&repos=github.com/org-1/*',
  'savings/totals?by=day&repos=*7*',
  'savings/totals?by=day&repos=*7*&model=gpt-5',
  'savings/totals?by=day&team=team-7',
  'savings/totals?by=day&workload=review',
  'plan',
];

/** One api replica on MongoDB, started after the books were stored, so that the first report finds nothing in memory. */
export async function measure(env: Record<string, string>): Promise<Figure[]> {
  const cluster = await startCluster({ env: { ...env, ECONOMIZER_ADMIN_TOKEN: token }, services: ['api'] });
  const api = cluster.replicas[0]?.process;
  if (!api) throw new Error('The api did not start.');
  let peak = megabytes(api, 'RssAnon');
  const figures: Figure[] = [{ what: "the api's own memory before any report", value: peak, unit: 'MB' }];
  const timer = setInterval(() => (peak = Math.max(peak, megabytes(api, 'RssAnon'))), 20);
  try {
    for (const path of reports) {
      const before = cpuSeconds(api);
      const value = await seconds(async () => {
        const answer = await fetch(`${cluster.url}/v1/${path}`, { headers: { authorization: `Bearer ${token}` } });
        const text = await answer.text();
        if (!answer.ok) throw new Error(text);
        if (path === 'savings' && !text.includes(`"tasks":${repositories * days},`))
          throw new Error('Tasks are missing.');
      });
      const baseline = `api CPU ${(cpuSeconds(api) - before).toFixed(2)} s, peak so far ${Math.round(peak)} MB`;
      figures.push({ what: `${path} (${baseline})`, value, unit: 's', mustReach: { atMost: 2 } });
    }
    return [...figures, { what: 'its peak, sampled', value: peak, unit: 'MB', mustReach: { atMost: 300 } }];
  } finally {
    clearInterval(timer);
    await cluster.stop();
  }
}

/** Reports on 5,000 repositories and a year of days: 7.3 million rows. It needs some gigabytes of disk. */
export default {
  onRequest: true,
  async run() {
    const missing = whyMissing(clusterPrograms);
    if (missing) throw new Skipped(missing);
    const servers = await startServers(scratchFolder());
    try {
      const platform = await openPlatform(servers.target);
      const value = await seconds(() => storeYear(platform, repositories, days).finally(() => platform.close()));
      return [{ what: 'storing and summarising the year', value, unit: 's' }, ...(await measure(servers.env))];
    } finally {
      await servers.stop();
    }
  },
} satisfies Benchmark;
