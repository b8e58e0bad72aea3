import type { Filter, Grouping } from '@economizer/contracts/api/savings';
import type { Digest } from '@economizer/contracts/digest';
import type { StreamEvent } from '@economizer/contracts/events';
import type { Trial } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import { settingsSchema } from '@economizer/contracts/settings';
import { dayPrefix } from '@economizer/ledger/books/stamps';
import type { LedgerPrior } from '@economizer/ledger/state';
import { pooledControl } from '@economizer/experiments/section';
import { decideForRepository, decideOutcomes } from '@economizer/experiments/decisions';
import { ledger } from '@economizer/ledger/learner';
import { periodOf, selectionOf } from '@economizer/ledger/reports/filter';
import { Totals } from '@economizer/ledger/reports/table';
import { tablesOf } from '@economizer/ledger/reports/views';
import { type Line, linesOf } from '@economizer/ledger/reports/lines';
import { measure } from '@economizer/experiments/reports/measured';
import { groupOf, inOrder, summarise } from '@economizer/ledger/reports/totals';
import { composePolicy } from '@economizer/policy/compose';
import { InMemory } from '@economizer/policy/memory';
import { currentPrices } from '@economizer/pricing/finder';
import { closed, june } from './tasks';

/** The rows of a report on these lines. */
export function groupsOf(lines: Line[], by: Grouping, filter: Partial<Filter> = {}, today = '2027-01-01') {
  const selection = selectionOf(filter, periodOf(filter, today));
  const totals = new Totals([by], selection);
  for (const table of tablesOf(lines, {
    dimensions: [by, ...(Object.keys(selection) as Grouping[])],
    depth: 'figures',
  }))
    totals.add(table);
  return inOrder(totals.lines(), by).map((line) => groupOf(line, by));
}

/** One repository's ledger in memory, with the reports and the decisions that the services derive from it. */
export class Repository {
  readonly settings;
  readonly memory;
  now = june;

  constructor(
    settings: object = {},
    readonly trials: Trial[] = [],
    readonly repo = 'github.com/acme/shop',
  ) {
    this.settings = settingsSchema.parse({ ledger: settings });
    this.memory = new InMemory([ledger], this.settings);
  }

  add(...events: StreamEvent[]): this {
    for (const event of events) this.memory.addPriced(event, this.now);
    return this;
  }

  close(tasks: readonly Digest[]): this {
    return this.add(...tasks.map(closed));
  }

  /** Adds the decisions that are due, and gives them. */
  decide() {
    const { repo, section, trials, settings, now } = this;
    const events = [
      ...decideOutcomes(repo, section, settings.ledger, now),
      ...decideForRepository(repo, section, trials, settings.ledger),
    ].map(({ event }) => event);
    this.add(...events);
    return events;
  }

  get section() {
    return this.memory.section(ledger);
  }

  /** Those under pull requests too. */
  get allLines() {
    return [...this.memory.pages(ledger, dayPrefix).values()].flatMap((page) =>
      linesOf(this.repo, page, currentPrices(this.settings.ledger.prices)),
    );
  }

  get lines() {
    return this.allLines.filter((line) => line['pull-request'] === null);
  }

  get summary() {
    return summarise(this.lines);
  }

  get measured() {
    return measure(pooledControl([this.section]), this.settings.ledger, this.now);
  }

  serve(mode: Mode = 'headless', prior?: LedgerPrior) {
    const audience = { repo: this.repo, agent: 'claude-code', mode };
    const ofLedger = (value: unknown) => (learner: object) => (learner === ledger ? value : undefined);
    const knowledge = { section: ofLedger(this.section), prior: ofLedger(prior) };
    return composePolicy(knowledge, { audience, settings: this.settings, trials: this.trials });
  }
}
