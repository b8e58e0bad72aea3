import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { taskIdOf } from '@economizer/contracts/hash';
import { traceBatchSchema } from '@economizer/contracts/trace';
import { corpusSet, describeWithCorpus } from '../../../../test/harness/corpus';
import { batchesOf } from '../batches';
import { digestOf } from '../digest/digest';
import { readHistory } from './history';
import { totalsOf } from './totals';

describeWithCorpus('recorded runs', () => {
  it.each([
    ['mini-swe-agent', 338, 243, 13_389, 35_024_731, 178_233_927, 0, 3_724_084],
    ['codex', 338, 273, 4_718, 25_125_231, 174_352_128, 0, 2_775_223],
    ['claude-code', 33, 23, 1_074, 2_393, 67_182_200, 3_522_721, 2_201_760],
    ['claude-code-atif', 185, 149, 5_150, 657_418, 139_162_093, 5_368_756, 2_287_530],
  ] as const)(
    'of %s give their reference totals',
    (set, runs, resolved, requests, input, cacheRead, cacheWrite, output) => {
      const { folder, labels } = corpusSet(set);
      const { repos, skipped, warnings } = readHistory([folder], { labels });
      const tasks = repos.flatMap((each) => each.tasks);
      expect(totalsOf(tasks)).toEqual({ tasks: runs, requests, tokens: { input, cacheRead, cacheWrite, output } });
      expect([tasks.filter(({ success }) => success).length, skipped, warnings]).toEqual([resolved, [], []]);

      const batches = repos.flatMap((each) => batchesOf(each.repo, each.tasks));
      expect(batches.flatMap((batch) => traceBatchSchema.safeParse(batch).error ?? [])).toEqual([]);
      expect(JSON.stringify(batches).match(/.{0,40}\/(home|Users)\/user.{0,40}/g)).toBeNull();

      if (set !== 'codex') return;
      const lacksRg = (task: any) =>
        digestOf(task, { id: 'a', trusted: true }).steps.some(({ signature }) => signature === 'rg: command not found');
      const machines = (some: typeof tasks) => new Set(some.map(({ task }) => task.environment)).size;
      expect([machines(tasks), tasks.filter(lacksRg).length, machines(tasks.filter(lacksRg))]).toEqual([4, 46, 1]);
    },
  );

  it('agree between ATIF, stream-json and the native transcript', () => {
    const harbor = join(corpusSet('formats').folder, 'harbor');
    for (const run of readdirSync(harbor).map((name) => join(harbor, name))) {
      const views = readdirSync(run).map((file) => {
        const [part] = readHistory([join(run, file)]).repos[0]!.tasks;
        const calls = part!.events.flatMap((event) =>
          event.type === 'call' ? [[event.tool, event.status, event.fingerprint]] : [],
        );
        return { id: taskIdOf(part!.task), totals: totalsOf([part!]), calls, ending: part!.end?.reason };
      });
      expect(views).toEqual([views[0], views[0], views[0]]);
      expect(readHistory([run]).repos.flatMap(({ tasks }) => tasks)).toHaveLength(1);
    }
  });
});
