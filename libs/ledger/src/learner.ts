import { digestBefore } from '@economizer/contracts/events';
import { type Learner, priorGroup } from '@economizer/contracts/learner';
import type { Digest } from '@economizer/contracts/digest';
import type { LedgerEvent } from '@economizer/contracts/ledger';
import { emptyCurve } from './books/curve';
import { foldPage } from './books/page';
import { type CacheEvidence, cachePriorOf, chooseLifetime } from './cache/choice';
import { pooledControl } from './control/count';
import { postCorrection, type Posting, postOwnCall, postTask } from './post';
import type { LedgerShapes } from './state';
import { emptyExperiment } from './statistics/experiment';

/** A trial's variants are few, so this covers the last dozen trials at least. */
const rulingsKept = 100;

export const ledger: Learner<LedgerShapes> = {
  name: 'ledger',
  version: 1,

  initial: () => ({
    section: { stamps: {}, cache: {}, control: emptyExperiment(), trials: [], rulings: [] },
    curve: emptyCurve(),
    conversations: { headless: [], interactive: [] },
    shared: {},
    tools: {},
  }),

  evolve(state, recorded, lesson) {
    const posting = { state, recorded, lesson };
    const { event } = recorded;
    switch (event.type) {
      case 'task-closed':
        return closeTask(posting, event.digest);
      case 'task-corrected':
        return postCorrection(posting, digestBefore(event), event.digest);
      case 'model-answered':
        return postOwnCall(posting, event);
      case 'fallback-started':
      case 'fallback-lifted':
      case 'variant-ruled':
        return adopt(posting, event);
    }
  },

  section: ({ section }) => structuredClone(section),

  fold: foldPage,

  priors(sections) {
    const groups = new Map<string, CacheEvidence[]>();
    for (const [group, evidence] of sections.flatMap(({ cache }) => Object.entries(cache))) {
      if (!groups.get(group)?.push(evidence)) groups.set(group, [evidence]);
    }
    return [...groups].map(([group, repositories]) => [group, cachePriorOf(repositories)]);
  },
};

function closeTask(posting: Posting, task: Digest): void {
  const { state, lesson } = posting;
  const cheaper = (): string | null =>
    chooseLifetime(state.section.cache[priorGroup(task)], undefined, task.mode, lesson.settings.ledger);
  const before = cheaper();
  postTask(posting, task);
  const after = cheaper();
  if (after && after !== before) {
    lesson.explain(
      `A cache lifetime of ${after} was the cheaper for this repository's ${task.mode} ${task.agent} tasks.`,
    );
  }
}

/** Replicas may decide at the same moment, so a decision that no longer fits changes nothing. */
function adopt({ state: { section }, recorded: { at }, lesson }: Posting, event: LedgerEvent): void {
  const lifts = section.lifted?.count ?? 0;
  if (event.type === 'variant-ruled') {
    const { type, ...ruling } = event;
    if (section.rulings.some(({ variant, outcome }) => variant === event.variant && outcome === event.outcome)) return;
    section.rulings = [...section.rulings, { ...ruling, at }].slice(-rulingsKept);
    const what = event.outcome === 'harmed' ? 'rolled back' : 'promoted';
    lesson.explain(`Trial ${event.variant} was ${what} in this repository. ${event.reason}`);
  } else if (event.type === 'fallback-started') {
    if (section.fallback || event.round !== lifts) return;
    section.fallback = { reason: event.reason, evidence: event.evidence, at };
    lesson.explain(`Fell back to the agent's defaults. ${event.reason}`);
  } else if (section.fallback) {
    section.lifted = { count: lifts + 1, at, control: pooledControl([section]) };
    section.control = emptyExperiment();
    delete section.fallback;
    lesson.explain('The fallback was lifted. The policy applies again, and is judged on new conversations.');
  }
}
