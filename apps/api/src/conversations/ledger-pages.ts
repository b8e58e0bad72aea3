import { setImmediate } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { LedgerPage } from '@economizer/ledger/fold';
import { ledger } from '@economizer/ledger/learner';
import type { LedgerSection } from '@economizer/ledger/state';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Sections } from '../policy/sections';
import { Books } from '../savings/books';

/** The store joins so many reads into one query. A report holds the pages of no more repositories at once. */
const repositoriesAtOnce = 100;

/** Reads the ledger's pages across repositories. */
@Injectable()
export class LedgerPages {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  read(repo: string, name: string): Promise<LedgerPage | undefined> {
    return this.projections.page(ledger, repo, name, this.sections.generationOf(ledger, repo) ?? '');
  }

  /** The named pages of the caller's repositories that match the pattern, a few at a time and the highest `rank` first. */
  async *across(
    grant: Grant,
    pattern: string,
    namesIn: (section: LedgerSection) => string[],
    rank: (section: LedgerSection) => number = () => 0,
  ): AsyncGenerator<{ repo: string; pages: LedgerPage[] }[]> {
    // While an alias's history is being moved, both keys have it.
    const all = this.books.sectionsFor(grant, pattern).filter(([repo]) => this.organisation.keyOf(repo) === repo);
    all.sort(([, a], [, b]) => rank(b) - rank(a));
    while (all.length > 0) {
      yield await Promise.all(
        all.splice(0, repositoriesAtOnce).map(async ([repo, section]) => {
          const pages = await Promise.all(namesIn(section).map((name) => this.read(repo, name)));
          return { repo, pages: pages.filter((page) => page !== undefined) };
        }),
      );
      // Leaves room for policy lookups.
      await setImmediate();
    }
  }
}
