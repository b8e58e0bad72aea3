import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import type { Learner, LearnerName, LearnerShapes, Records } from '@economizer/contracts/learner';
import type { ModelId } from '@economizer/contracts/prices';
import type { Settings } from '@economizer/contracts/settings';
import { ledger } from '@economizer/ledger/learner';
import { modelsOf, pricesDue } from '@economizer/pricing/adoption';
import { isSameModel } from '@economizer/pricing/finder';
import { advance, begin, type Effects, type Progress, type Reason } from './advance';

interface LearnerEntry {
  learner: Learner;
  progress: Progress;
  pages: Map<string, unknown>;
  records: Map<string, unknown>;
}

type Handed = Partial<Record<LearnerName, unknown[]>>;

/** One repository's stream and its learners, with no storage. List a learner after the one that it follows. */
export class InMemory {
  reasons: (Reason & { learner: LearnerName })[] = [];
  private readonly entries = new Map<LearnerName, LearnerEntry>();
  private readonly stream: Recorded[] = [];

  constructor(
    learners: readonly Learner[],
    private readonly settings: Settings,
  ) {
    for (const learner of learners)
      this.entries.set(learner.name, { learner, progress: begin(learner), pages: new Map(), records: new Map() });
    this.add({ type: 'settings-adopted', settings });
  }

  add(event: StreamEvent, at = 0): this {
    const recorded: Recorded = { event, seq: this.stream.length + 1, at };
    const handed: Handed = {};
    for (const entry of this.entries.values()) {
      if (entry.learner.isOutdatedBy?.(entry.progress.state, recorded)) this.reread(entry, recorded);
      this.apply(entry, recorded, handed);
    }
    this.stream.push(recorded);
    return this;
  }

  /** Adds an event with the prices that the ledger needs for it, as the recorder does. */
  addPriced(event: StreamEvent, at = 0): this {
    const used = 'digest' in event ? modelsOf([event.digest]) : [];
    const { prices } = this.state(ledger).section.prices;
    if (!used.every((id) => prices.some((each) => isSameModel(each, id)))) this.adoptPrices(used, at);
    this.add(event, at);
    return this.state(ledger).section.prices.wanted.length > 0 ? this.adoptPrices([], at) : this;
  }

  /** Brings the stream's prices up to date with the settings and the installed list. */
  adoptPrices(used: readonly ModelId[] = [], at = 0): this {
    const held = this.state(ledger).section.prices;
    const event = pricesDue(held, [...held.wanted, ...used], this.settings.ledger.prices);
    return event ? this.add(event, at) : this;
  }

  state<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Shapes['state'] {
    return this.entry(learner).progress.state;
  }

  section<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Shapes['section'] {
    return learner.section(this.state(learner), this.entry(learner).progress.settings);
  }

  page<Shapes extends LearnerShapes>(learner: Learner<Shapes>, name: string): Shapes['page'] | undefined {
    return this.entry(learner).pages.get(name);
  }

  pages<Shapes extends LearnerShapes>(learner: Learner<Shapes>, prefix = ''): Map<string, Shapes['page']> {
    return new Map([...this.entry(learner).pages].filter(([name]) => name.startsWith(prefix)));
  }

  records(learner: Learner): ReadonlyMap<string, unknown> {
    return this.entry(learner).records;
  }

  private reread(entry: LearnerEntry, revision: Recorded): void {
    Object.assign(entry, { progress: begin(entry.learner, revision), pages: new Map(), records: new Map() });
    this.reasons = this.reasons.filter(({ learner }) => learner !== entry.learner.name);
    for (const recorded of this.stream) this.apply(entry, recorded, {});
  }

  private apply({ learner, progress, pages, records }: LearnerEntry, recorded: Recorded, handed: Handed): void {
    const received = (learner.follows && handed[learner.follows.name]) ?? [];
    const needed = learner.needs?.(recorded, { state: progress.state, received, records });
    const effects: Effects = {
      hand: (_seq, value) => (handed[learner.name] ??= []).push(value),
      write: (_seq, page, entry) => pages.set(page, learner.fold?.(pages.get(page), entry)),
      explain: (reason) => this.reasons.push({ ...reason, learner: learner.name }),
    };
    advance(learner, progress, recorded, received, effects, restrictedTo(new Set(needed), records));
  }

  private entry({ name }: Learner): LearnerEntry {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`${name} is not among these learners.`);
    return entry;
  }
}

/** A service would not have loaded any other record, so a rule that uses one fails here too. */
function restrictedTo(needed: ReadonlySet<string>, records: Records): Records {
  const checked = (key: string): string => {
    if (!needed.has(key)) throw new Error(`The record ${key} was not named by \`needs\`.`);
    return key;
  };
  return { get: (key) => records.get(checked(key)), set: (key, value) => records.set(checked(key), value) };
}
