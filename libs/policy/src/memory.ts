import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import type { Learner, LearnerName, LearnerShapes } from '@economizer/contracts/learner';
import type { Settings } from '@economizer/contracts/settings';
import { advance, begin, type Progress, type Reason } from './advance';

interface LearnerEntry {
  learner: Learner;
  progress: Progress;
  pages: Map<string, unknown>;
}

/** One repository's stream and its learners, with no storage. List a learner after the one that it follows. */
export class InMemory {
  readonly reasons: (Reason & { learner: LearnerName })[] = [];
  private readonly entries = new Map<LearnerName, LearnerEntry>();
  private seq = 0;

  constructor(learners: readonly Learner[], settings: Settings) {
    for (const learner of learners)
      this.entries.set(learner.name, { learner, progress: begin(learner), pages: new Map() });
    this.add({ type: 'settings-adopted', settings });
  }

  add(event: StreamEvent, at = 0): this {
    const recorded: Recorded = { event, seq: ++this.seq, at };
    const handed: Partial<Record<LearnerName, unknown[]>> = {};
    for (const { learner, progress, pages } of this.entries.values()) {
      advance(learner, progress, recorded, (learner.follows && handed[learner.follows.name]) ?? [], {
        hand: (_seq, value) => (handed[learner.name] ??= []).push(value),
        write: (_seq, page, entry) => pages.set(page, learner.fold?.(pages.get(page), entry)),
        explain: (reason) => this.reasons.push({ ...reason, learner: learner.name }),
      });
    }
    return this;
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

  private entry({ name }: Learner): LearnerEntry {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`${name} is not among these learners.`);
    return entry;
  }
}
