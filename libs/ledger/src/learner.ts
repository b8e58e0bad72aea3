import { digestBefore } from '@economizer/contracts/events';
import { type Learner, priorGroup } from '@economizer/contracts/learner';
import type { Digest } from '@economizer/contracts/digest';
import type { Finding, Ruling } from '@economizer/contracts/ledger';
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
  version: 2,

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
    if (event.type === 'task-closed') closeTask(posting, event.digest);
    else if (event.type === 'task-corrected') postCorrection(posting, digestBefore(event), event.digest);
    else if (event.type === 'model-answered') postOwnCall(posting, event);
    else if (event.type === 'variant-ruled') rule(posting, event);
    else if (event.type === 'fallback-started') fallBack(posting, event);
    else if (event.type === 'fallback-lifted') lift(posting);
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

// Replicas may decide at the same moment, so a decision that no longer fits changes nothing.

function rule(
  { state: { section }, recorded: { at }, lesson }: Posting,
  { variant, outcome, reason, evidence }: Ruling,
): void {
  if (section.rulings.some((ruling) => ruling.variant === variant && ruling.outcome === outcome)) return;
  section.rulings = [...section.rulings, { variant, outcome, reason, evidence, at }].slice(-rulingsKept);
  lesson.explain(
    `Trial ${variant} was ${outcome === 'harmed' ? 'rolled back' : 'promoted'} in this repository. ${reason}`,
  );
}

function fallBack(
  { state: { section }, recorded: { at }, lesson }: Posting,
  { round, reason, evidence }: Finding & { round: number },
): void {
  if (section.fallback || round !== (section.lifted?.count ?? 0)) return;
  section.fallback = { reason, evidence, at };
  lesson.explain(`Fell back to the agent's defaults. ${reason}`);
}

function lift({ state: { section }, recorded: { at }, lesson }: Posting): void {
  if (!section.fallback) return;
  section.lifted = { count: (section.lifted?.count ?? 0) + 1, at, control: pooledControl([section]) };
  section.control = emptyExperiment();
  delete section.fallback;
  lesson.explain('The fallback was lifted. The policy applies again, and is judged on new conversations.');
}
