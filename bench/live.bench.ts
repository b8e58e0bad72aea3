import { holdMs } from '@economizer/adapter/conversation/pace';
import { clusterPrograms } from '../scripts/cluster/servers';
import { whyMissing } from '../scripts/packages/programs';
import { hasConversations } from '../test/harness/corpus';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { historyOf } from './conversations';
import { addHistory, company, playPeak, signIn } from './service/company';
import { unlimited } from './service/feeding';
import { sentLive } from './service/live-sending';
import { timesOf } from './service/usage';

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export default {
  onRequest: true,
  async run() {
    const missing = whyMissing(clusterPrograms);
    if (missing) throw new Skipped(`its servers are ${missing}`);
    if (!hasConversations) throw new Skipped('ECONOMIZER_CONVERSATIONS names no folder with the conversations');
    const tasks = ['claude-code-recent', 'claude-code-early', 'codex', 'pi']
      .flatMap(historyOf)
      .flatMap((repo) => repo.tasks);
    const batchesPerTask = (waitMs: number): number =>
      sum(tasks.map((task) => sentLive('example.com/shop', task, waitMs).length)) / tasks.length;

    // Replicas as the chart has them. One admin sends all the history, far faster than any actor may.
    const service = await startService('cluster', { env: unlimited, replicas: 2, beforeStart: signIn });
    try {
      await addHistory(service);
      await playPeak(
        service.url,
        tasks.filter((_, at) => at % 3 === 0),
        'warm-up',
      );
      const before = timesOf(service);
      const played = await playPeak(service.url, tasks, 'peak');
      const cores = Array.from(timesOf(service), ([what, times]): Figure => {
        return { what, value: (sum(times) - sum(before.get(what) ?? [])) / played.seconds, unit: 'cores' };
      });
      return [
        {
          what: `batches for each of ${tasks.length} tasks`,
          value: batchesPerTask(holdMs.interactive),
          unit: 'batches',
          baseline: { what: 'with none held', value: batchesPerTask(0) },
        },
        ...cores,
        {
          what: `${company.developers} developers at their peak, servers included`,
          value: sum(cores.map(({ value }) => value)),
          unit: 'cores',
          mustReach: { atMost: 1 },
        },
        // Where the machine falls behind, more work is batched, and the figures above come out too low.
        {
          what: 'time taken',
          value: played.tookSeconds,
          unit: 's',
          baseline: { what: 'planned', value: played.seconds },
          mustReach: { atMost: 1.05 },
        },
        {
          what: 'tasks closed',
          value: played.closed,
          unit: 'tasks',
          baseline: { what: 'played', value: tasks.length },
        },
        { what: 'requests that were sent again', value: played.retries, unit: 'requests' },
      ];
    } finally {
      await service.stop();
    }
  },
} satisfies Benchmark;
