import 'reflect-metadata';
import { adminGrant } from '@economizer/contracts/access';
import { dayMs } from '@economizer/format/day';
import type { Page } from '@economizer/ledger/books/page';
import { ledger } from '@economizer/ledger/learner';
import type { Platform } from '@economizer/platform/ports';
import { learners } from '@economizer/policy/learners';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import type { ProjectionReader } from '@economizer/runtime/projections/reader';
import { generationName, pageCollection, pageKey, stateCollection } from '@economizer/runtime/projections/storage';
import { Books } from '../../apps/api/src/savings/books';
import { Summaries } from '../../apps/api/src/savings/summaries';
import { closed, inArm, minute, request, task } from '../../test/ledger/tasks';

const models = ['claude-sonnet-4-5', 'claude-haiku-4-5', 'claude-opus-4-1', 'gpt-5'];
const generation = { version: ledger.version, rebuild: 0 };

export const repoOf = (index: number): string => `github.com/org-${index % 10}/service-${index}`;

/** A task on each day, with four models and a pause that misses the cache. Two people take turns with a CI job. */
function oneRepository(days: number): InMemory {
  const memory = new InMemory(learners, presetSettings('default'));
  for (let ago = days - 1; ago >= 0; ago--) {
    const startedAt = Date.now() - ago * dayMs;
    const turns = models.flatMap((model, index) => {
      const served = (after: number) => ({
        model,
        subagent: index ? model : undefined,
        at: startedAt + after * minute,
      });
      return [
        request({ cacheWrite: 12_000, output: 400 }, served(0)),
        request({ cacheRead: 12_000, cacheWrite: 900, output: 700 }, served(1)),
        request({ cacheWrite: 14_000, output: 300 }, served(9)),
      ];
    });
    const isJob = ago % 3 === 0;
    const header = { startedAt, ...inArm(ago % 10 > 0), ...(isJob ? { workload: 'review' } : { mode: 'interactive' }) };
    const actor = { id: isJob ? 'ci' : `PERSON-${ago % 3}`, trusted: true, team: 'TEAM' };
    memory.addPriced(closed(task(turns, header, actor)), startedAt);
  }
  return memory;
}

/**
 * Stores what the api reads of a company's year. Learning 1.8 million tasks would take hours, so one repository is
 * learned and the others are copies with their own people. The product's code summarises their pages; only the recent
 * pages are stored, since no report reads the others once they are summarised.
 */
export async function storeYear({ documents }: Platform, repositories: number, days: number): Promise<void> {
  const memory = oneRepository(days);
  const section = memory.section(ledger);
  const repos = Array.from({ length: repositories }, (_, index) => repoOf(index));
  const copyOf = (repo: string, page?: Page): Page => {
    const index = Number(repo.split('-').at(-1));
    const own = (key: string): string => key.replace('PERSON', `p${index}`).replace('TEAM', `team-${index % 200}`);
    return { ...page, rows: Object.fromEntries(Object.entries(page?.rows ?? {}).map(([key, row]) => [own(key), row])) };
  };
  for (const repo of repos) {
    const checkpoints = learners.map((learner) => {
      const pass = { ...generation, version: learner.version };
      const published = { position: 1, pass: generationName(pass), section: memory.section(learner) };
      const value = { pass, position: 1, handedAt: 0, asking: false, published };
      return documents.put(stateCollection(learner.name), { key: repo, revision: 1, value });
    });
    const pages = Object.keys(section.recent).map((name) => {
      const value = { position: 1, content: copyOf(repo, memory.page(ledger, name)) };
      const key = pageKey(repo, generationName(generation), name);
      return documents.put(pageCollection(ledger.name), { key, revision: 1, value });
    });
    await Promise.all([...checkpoints, ...pages]);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it has only what a first report uses
  const standIn = <Real>(value: object): Real => value as Real;
  const reader = standIn<ProjectionReader>({
    page: (_: unknown, repo: string, name: string) => copyOf(repo, memory.page(ledger, name)),
    pages: (_: unknown, repo: string, prefix: string) =>
      Array.from(memory.pages(ledger, prefix), ([name, page]) => [name, copyOf(repo, page)]),
  });
  const books = new Books(
    standIn({ repos: () => repos, of: () => section, generationOf: () => generationName(generation) }),
    new Summaries(documents, reader, standIn({}), standIn(console)),
    standIn({ settingsFor: () => presetSettings('default'), keyOf: (repo: string) => repo }),
    standIn({}),
  );
  await books.totals(adminGrant, { repos: '*' }, []);
}
