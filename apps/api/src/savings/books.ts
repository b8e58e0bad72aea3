import { setImmediate } from 'node:timers/promises';
import type { Grant } from '@economizer/contracts/access';
import type { Filter } from '@economizer/contracts/api/savings';
import { hashOf } from '@economizer/contracts/hash';
import type { OwnPrice } from '@economizer/contracts/prices';
import { matchesPattern } from '@economizer/contracts/repository';
import type { RepositorySections } from '@economizer/experiments/decisions';
import { ledger } from '@economizer/ledger/learner';
import { overlapOf, selectionOf } from '@economizer/ledger/reports/filter';
import type { Dimension, Key, Line } from '@economizer/ledger/reports/lines';
import { type Selection, type Table, Totals } from '@economizer/ledger/reports/table';
import { inOrder } from '@economizer/ledger/reports/totals';
import { type Depth, type Shape, viewsId } from '@economizer/ledger/reports/views';
import type { LedgerSection } from '@economizer/ledger/state';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { currentPrices, type PriceFinder } from '@economizer/pricing/finder';
import { listedAt } from '@economizer/pricing/list-prices';
import { Organisation } from '@economizer/runtime/organisation';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { checkActors } from '../access/people/visibility';
import { Sections } from '../policy/sections';
import { type Block, blocksOf, type Member, shardsOf } from './blocks';
import { checkedPeriod } from './period';
import { Summaries } from './summaries';

/** Enough to hide the store's latency. A report holds no more of the books than this at once. */
const blocksAtOnce = 6;

/** The ledger's books, priced and added up. */
@Injectable()
export class Books implements OnApplicationBootstrap {
  private shards = { repositories: 0, byName: shardsOf([]) };
  private readonly methods = new WeakMap<readonly OwnPrice[], string>();

  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Summaries) private readonly summaries: Summaries,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onApplicationBootstrap(): void {
    const update = async (): Promise<void> => {
      if (this.sections.loaded && this.organisation.loaded) await this.summaries.update(this.blocks());
    };
    void this.background.sweep('Summarising the books', update, { vital: false });
  }

  /** Those that match the pattern, of the repositories that the caller may see. */
  sectionsFor(grant: Grant, pattern: string): RepositorySections<LedgerSection> {
    return this.sections.repos(grant).flatMap((repo) => {
      const section = matchesPattern(pattern, repo) && this.sections.of(ledger, repo);
      return section ? [[repo, section] as const] : [];
    });
  }

  /** A line for each combination of keys in these dimensions, in no order. */
  async totals(
    grant: Grant,
    filter: Filter,
    by: readonly Exclude<Dimension, 'pull-request'>[],
    depth: Depth = 'figures',
  ): Promise<Line[]> {
    const { selection, blocks } = this.select(grant, filter, { dimensions: by, depth });
    const totals = new Totals(by, selection);
    for await (const tables of blocks) for (const table of tables) totals.add(table);
    return totals.lines();
  }

  /** The `most` dearest of those merged in the filter's period, the dearest first, and how many there are in all. */
  async pullRequests(grant: Grant, filter: Filter, most: number): Promise<{ total: number; lines: Line[] }> {
    const by = ['pull-request'] as const;
    const { selection, blocks } = this.select(grant, filter, { dimensions: by, depth: 'figures' });
    let [total, lines]: [number, Line[]] = [0, []];
    // A pull request lies in one block, so those that are too cheap can be dropped on the way.
    for await (const tables of blocks) {
      const found = tables.reduce((totals, table) => totals.add(table), new Totals(by, selection)).lines();
      total += found.length;
      for (const line of found) lines.push(line);
      if (lines.length > 2 * most) lines = inOrder(lines, ...by).slice(0, most);
    }
    return { total, lines: inOrder(lines, ...by).slice(0, most) };
  }

  /** The organisation's prices apply at once, while the ledger may still be reading the stream again under them. */
  pricesFor(repo: string): PriceFinder {
    return currentPrices(
      this.organisation.settingsFor(repo).ledger.prices,
      this.sections.of(ledger, repo)?.prices.prices,
    );
  }

  /** For an erasure, once the ledger has read the streams again. */
  async removeOutdatedSummaries(): Promise<void> {
    await this.summaries.removeOutdated(this.blocks());
  }

  private select(
    grant: Grant,
    filter: Filter,
    { dimensions: by, depth }: Shape,
  ): { selection: Selection; blocks: AsyncGenerator<Table[]> } {
    checkActors(grant, this.organisation, filter.actor, by.includes('actor'));
    // While an alias's history is being moved, both keys have it.
    const named = this.sectionsFor(grant, filter.repos).map(([repo]) => repo);
    const repos = new Set<Key>(named.filter((repo) => this.organisation.keyOf(repo) === repo));
    const period = checkedPeriod(filter);
    const selection = selectionOf(filter, period);
    const filtered = (Object.keys(selection) as Dimension[]).filter((dimension) => dimension !== 'day');
    const read = async (block: Block): Promise<Table[]> => {
      const overlap = overlapOf(block.month, period);
      const wanted = block.members.filter(({ repo }) => repos.has(repo));
      if (overlap === 'none' || wanted.length === 0) return [];
      const needed = [...by, ...filtered];
      if (overlap === 'part') needed.push('day');
      if (wanted.length < block.members.length) needed.push('repository');
      return this.summaries.read(block, { dimensions: needed, depth }, wanted, selection);
    };
    return {
      selection: { ...selection, repository: (repo) => repos.has(repo) },
      blocks: readAhead(this.blocks(repos), read),
    };
  }

  /** All blocks of the shards that have one of these repositories. */
  private blocks(repos?: ReadonlySet<Key>): Block[] {
    // A repository never leaves the list.
    const all = this.sections.repos();
    if (all.length !== this.shards.repositories) this.shards = { repositories: all.length, byName: shardsOf(all) };
    return [...this.shards.byName].flatMap(([shard, names]) => {
      if (repos && !names.some((repo) => repos.has(repo))) return [];
      return blocksOf(
        shard,
        names.flatMap((repo) => this.memberOf(repo) ?? []),
      );
    });
  }

  private memberOf(repo: string): Member | undefined {
    const section = this.sections.of(ledger, repo);
    const generation = this.sections.generationOf(ledger, repo);
    if (!section || generation === undefined) return undefined;
    const own = this.organisation.settingsFor(repo).ledger.prices;
    const method = this.methods.get(own) ?? hashOf(viewsId, listedAt(), own);
    this.methods.set(own, method);
    return { repo, generation, section, method, prices: () => currentPrices(own, section.prices.prices) };
  }
}

/** In the blocks' order, so that the same books always give the same sums to the last digit. */
async function* readAhead(blocks: Block[], read: (block: Block) => Promise<Table[]>): AsyncGenerator<Table[]> {
  for (let first = 0; first < blocks.length; first += blocksAtOnce) {
    yield* await Promise.all(blocks.slice(first, first + blocksAtOnce).map(read));
    // Leaves room for policy lookups.
    await setImmediate();
  }
}
