import type { Digest } from '@economizer/contracts/digest';
import type { StreamEvent } from '@economizer/contracts/events';
import type { Mode } from '@economizer/contracts/names';
import { settingsSchema } from '@economizer/contracts/settings';
import { monthPrefix } from '@economizer/ledger/books/page';
import type { CachePrior } from '@economizer/ledger/cache/choice';
import { pooledControl } from '@economizer/ledger/control/count';
import { decideForRepository } from '@economizer/ledger/decisions';
import { ledger } from '@economizer/ledger/learner';
import { linesOf } from '@economizer/ledger/reports/lines';
import { measure } from '@economizer/ledger/reports/measured';
import { summarise } from '@economizer/ledger/reports/totals';
import { serveLedger } from '@economizer/ledger/serve';
import { emptyTrialBook } from '@economizer/ledger/trials/book';
import { InMemory } from '@economizer/policy/memory';
import { closed, june } from './tasks';

/** One repository's ledger in memory, with the reports and the decisions that the services derive from it. */
export class Repository {
  readonly settings;
  readonly memory;
  now = june;

  constructor(
    settings: object = {},
    readonly book = emptyTrialBook(),
    readonly repo = 'github.com/acme/shop',
  ) {
    this.settings = settingsSchema.parse({ ledger: settings });
    this.memory = new InMemory([ledger], this.settings);
  }

  add(...events: StreamEvent[]): this {
    for (const event of events) this.memory.add(event, this.now);
    return this;
  }

  close(tasks: readonly Digest[]): this {
    return this.add(...tasks.map(closed));
  }

  /** Adds the decisions that are due, and gives them. */
  decide() {
    const events = decideForRepository(this.repo, this.section, this.book, this.settings.ledger).map(
      ({ event }) => event,
    );
    this.add(...events);
    return events;
  }

  get section() {
    return this.memory.section(ledger);
  }

  get lines() {
    return [...this.memory.pages(ledger, monthPrefix).values()].flatMap((page) =>
      linesOf(this.repo, page, this.settings.ledger.prices),
    );
  }

  get summary() {
    return summarise(this.lines);
  }

  get measured() {
    return measure(pooledControl([this.section]), this.settings.ledger);
  }

  serve(mode: Mode = 'headless', prior?: CachePrior) {
    const audience = { repo: this.repo, agent: 'claude-code', mode };
    return serveLedger(this.section, { audience, settings: this.settings, prior, modelAvailable: false }, this.book);
  }
}
