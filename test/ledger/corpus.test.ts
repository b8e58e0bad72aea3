import type { Digest } from '@economizer/contracts/digest';
import { ledger } from '@economizer/ledger/learner';
import { levers } from '@economizer/levers/registry';
import { costOfAll, savedUsd, timeOf } from '@economizer/pricing/prices';
import { currentPrices } from '@economizer/pricing/finder';
import { type History, prefixAfter } from '@economizer/simulation/history';
import { Simulation } from '@economizer/simulation/simulation';
import { summarise } from '@economizer/ledger/reports/totals';
import { type corpusSets, describeWithCorpus } from '../harness/corpus';
import { corpusRepositories, corpusTasks } from './corpus';
import { Repository } from './repository';

function savedUnder(cache: string, task: Digest, history: History = {}) {
  const turns = new Simulation({ task, history, maskedTokens: 0, pricing: { priceOf: currentPrices() } }, levers).run(
    'test',
    {
      values: { cache },
    },
  );
  return savedUsd(task.turns, turns!);
}

describeWithCorpus('the ledger on recorded runs', () => {
  const books = (name: (typeof corpusSets)[number]) => summarise(new Repository().close(corpusTasks(name)).lines);

  it.each([
    ['mini-swe-agent', 338, [35_024_731, 178_233_927, 0, 3_724_084], 150.06],
    ['codex', 338, [25_125_231, 174_352_128, 0, 2_775_223], 296.06],
    ['claude-code', 33, [2_393, 67_182_200, 3_522_721, 2_201_760], 123.35],
  ] as const)(
    'gives the reference tokens of %s, and its dollars within 1%%',
    (name, tasks, [input, cacheRead, cacheWrite, output], usd) => {
      const summary = books(name);
      expect(summary).toMatchObject({ tasks, tokens: { input, cacheRead, cacheWrite, output }, unpricedRequests: 0 });
      expect(Math.abs(summary.costUsd! / usd - 1)).toBeLessThan(0.01);
      for (const part of Object.values(summary.spending)) expect(part).toBeGreaterThanOrEqual(0);
    },
  );

  it('finds that claude-code would have cost 6.7% less with the 5-minute cache', () => {
    const tasks = corpusTasks('claude-code');
    const saved = tasks.reduce((sum, task) => sum + savedUnder('5m', task), 0);
    expect(saved / costOfAll(tasks.flatMap(({ turns }) => turns))!).toBeCloseTo(0.067, 3);
  });

  it('learns that lifetime from tasks that had ended by the recorded clock, in time to save at least 4.5%', () => {
    const repositories = corpusRepositories('claude-code').map(({ tasks }) => ({
      tasks,
      books: new Repository(),
      history: {} as History,
    }));
    const inOrder = repositories
      .flatMap((repository) => repository.tasks.map((task) => ({ task, repository })))
      .sort((a, b) => timeOf(a.task)! - timeOf(b.task)!);
    const prior = () => ledger.priors!(repositories.map(({ books }) => books.section))[0]?.[1];
    let saved = 0;
    const unlearned = inOrder.toSorted((a, b) => a.task.endedAt! - b.task.endedAt!);
    for (const { task, repository } of inOrder) {
      while (unlearned[0].task.endedAt! <= timeOf(task)!) {
        const ended = unlearned.shift()!;
        ended.repository.books.close([ended.task]);
      }
      const lifetime = repository.books.serve(task.mode, prior()).cacheLifetime;
      if (lifetime) saved += savedUnder(lifetime, task, repository.history);
      repository.history = { prefix: prefixAfter(repository.history.prefix, task, 0) };
    }
    for (const { books } of repositories) expect(books.serve('headless', prior()).cacheLifetime).toBe('5m');
    expect(saved / books('claude-code').costUsd!).toBeGreaterThanOrEqual(0.045);
  });
});
