import { setImmediate } from 'node:timers/promises';
import { adminGrant, type Grant } from '@economizer/contracts/access';
import type { Filter } from '@economizer/contracts/api/savings';
import { dayOf } from '@economizer/format/day';
import { matchesPattern } from '@economizer/contracts/repository';
import { monthPrefix } from '@economizer/ledger/books/page';
import type { RepositorySections } from '@economizer/experiments/decisions';
import { ledger } from '@economizer/ledger/learner';
import { type Line, linesOf } from '@economizer/ledger/reports/lines';
import { lineFilter } from '@economizer/ledger/reports/totals';
import type { LedgerSection } from '@economizer/ledger/state';
import { currentPrices, type PriceFinder } from '@economizer/pricing/finder';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Organisation } from '@economizer/runtime/organisation';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Sections } from '../policy/sections';

interface PricedBooks {
  /** The learner's pass and the organisation's prices, as JSON. */
  basis: string;
  months: Map<string, { stamp: number | undefined; lines: Line[] }>;
}

/** About 150 MB. Beyond it, the repositories that were asked about least recently are read again. */
const linesKept = 400_000;

/** The ledger's books, priced. A month is read again only when it or the prices have changed. */
@Injectable()
export class Books implements OnApplicationBootstrap {
  private readonly priced = new LRUCache<string, PricedBooks>({
    maxSize: linesKept,
    sizeCalculation: ({ months }) => [...months.values()].reduce((size, { lines }) => size + lines.length, 1),
  });

  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  /** So that the first report after a start need not wait. One repository at a time leaves room for policy lookups. */
  onApplicationBootstrap(): void {
    this.background.run('Pricing the books', async () => {
      for (const entry of this.sectionsFor(adminGrant, '*')) {
        if (this.background.ended) return;
        await this.booksOf(...entry);
        await setImmediate();
      }
    });
  }

  /** Those that match the pattern, of the repositories that the caller may see. */
  sectionsFor(grant: Grant, pattern: string): RepositorySections<LedgerSection> {
    return this.sections.repos(grant).flatMap((repo) => {
      const section = matchesPattern(pattern, repo) && this.sections.of(ledger, repo);
      return section ? [[repo, section] as const] : [];
    });
  }

  async linesFor(grant: Grant, filter: Filter): Promise<Line[]> {
    const books = await Promise.all(this.sectionsFor(grant, filter.repos).map((entry) => this.booksOf(...entry)));
    const matches = lineFilter(filter, dayOf(Date.now()));
    const matching: Line[] = [];
    for (const { lines } of books.flatMap(({ months }) => [...months.values()])) {
      for (const line of lines) if (matches(line)) matching.push(line);
    }
    return matching;
  }

  /** The organisation's prices apply at once, while the ledger may still be reading the stream again under them. */
  pricesFor(repo: string): PriceFinder {
    return currentPrices(
      this.organisation.settingsFor(repo).ledger.prices,
      this.sections.of(ledger, repo)?.prices.prices,
    );
  }

  private async booksOf(repo: string, { stamps }: LedgerSection): Promise<PricedBooks> {
    const { prices } = this.organisation.settingsFor(repo).ledger;
    const pass = this.sections.generationOf(ledger, repo);
    const books: PricedBooks = { basis: JSON.stringify([pass, prices]), months: new Map() };
    const known = this.priced.get(repo);
    const stale: string[] = [];
    for (const [name, stamp] of Object.entries(stamps)) {
      const month = known?.basis === books.basis ? known.months.get(name) : undefined;
      if (month?.stamp === stamp) books.months.set(name, month);
      else stale.push(name);
    }
    if (stale.length === 0) return books;

    // One query: for the current month, as a rule, or else for all.
    const pages = await this.projections.pages(ledger, repo, stale.length === 1 ? stale.join() : monthPrefix, pass);
    const priceOf = this.pricesFor(repo);
    for (const [name, page] of pages)
      books.months.set(name, { stamp: page.stamp, lines: linesOf(repo, page, priceOf) });
    this.priced.set(repo, books);
    return books;
  }
}
