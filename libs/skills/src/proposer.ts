import type { Digest } from '@economizer/contracts/digest';
import { hashOf } from '@economizer/contracts/hash';
import type { Learner, EvolveContext } from '@economizer/contracts/learner';
import type { ModelAnswered } from '@economizer/contracts/models';
import type { SkillSettings } from '@economizer/contracts/skills';
import { attemptsOf } from './detectors/commands';
import { detect } from './detectors/detect';
import { type Fact, type Proposal, type TaskOrigin, originOf } from './fact';
import { recordSighting, type PendingFact } from './mining/pending';
import { mine } from './mining/mine';
import { admit } from './model/admit';
import { proposerAnswerSchema, type ProposerInput } from './model/prompt';
import { viewOf } from './model/view';
import { evidenceIn, hasFailure, type RecentTask, recentTask, remember } from './recent';

const maxKnown = 20;

/** An unanswered question is replaced after this many rounds. With fewer, a slow model would never be heard. */
const maxRoundsWaited = 4;

interface Question {
  id: string;
  /** The task that is charged for it. */
  task: string;
  /** The number of tasks at the time it was asked. */
  after: number;
  shown: RecentTask[];
  known: string[];
  maxFacts: number;
}

interface ProposerState {
  tasks: number;
  recent: RecentTask[];
  pending: PendingFact[];
  /** The texts of the latest facts that a model may safely read. */
  known: string[];
  question?: Question;
}

interface Shapes {
  state: ProposerState;
  section: null;
  handed: Proposal;
}

function noteKnown(state: ProposerState, { text, holds, agent }: Fact): void {
  if (holds.length > 0 || agent !== undefined || state.known.includes(text)) return;
  state.known = [...state.known, text].slice(-maxKnown);
}

function proposeMined(state: ProposerState, digest: Digest, origin: TaskOrigin, context: EvolveContext<Shapes>): void {
  for (const sighting of mine(digest)) {
    const { fact } = sighting;
    const findings = detect(fact.detector, attemptsOf(digest.steps));
    if (!findings?.confirmed) continue;
    const pendingFact = recordSighting(state.pending, sighting, { origin, findings });
    const { minCitations, share } = context.settings.skills;
    const recurs = !pendingFact.evidence || pendingFact.evidence.length >= minCitations;
    // A fact about the environment may recur in other repositories, so it is tracked from its first sighting.
    if (!recurs && !(share && fact.shareable && origin.environment !== '')) continue;

    // The evaluator may have dropped a fact that it was handed before, so every sighting hands it on again.
    const before = pendingFact.evidence ? state.recent.filter((each) => each.origin.task !== origin.task) : [];
    const inRecent = new Set([origin.task, ...before.map((each) => each.origin.task)]);
    const older = pendingFact.evidence?.filter((each) => !inRecent.has(each.origin.task)) ?? [];
    context.hand({ fact, earlier: [...older, ...evidenceIn(before, fact)] });
    if (!recurs) continue;
    delete pendingFact.evidence;
    if (pendingFact.corroboration === true) noteKnown(state, fact);
  }
}

function ask(state: ProposerState, task: string, settings: SkillSettings): void {
  const { tasks, recent, known, question } = state;
  const { proposeEvery, proposeOnlyAfterFailures, factsPerProposal: maxFacts } = settings;
  if (proposeEvery === 0 || tasks % proposeEvery !== 0) return;
  if (question && tasks - question.after < maxRoundsWaited * proposeEvery) return;
  if (proposeOnlyAfterFailures && !recent.slice(-proposeEvery).some(hasFailure)) return;
  state.question = { id: hashOf('propose-skills', task), task, after: tasks, shown: [...recent], known, maxFacts };
}

function proposeAnswered(
  state: ProposerState,
  { request, answer }: ModelAnswered,
  context: EvolveContext<Shapes>,
): void {
  if (state.question?.id !== request) return;
  const { shown } = state.question;
  delete state.question;
  const { data } = proposerAnswerSchema.safeParse(answer);
  const wasShown = new Set(shown.map(({ origin }) => origin.task));
  const since = state.recent.filter(({ origin }) => !wasShown.has(origin.task));
  for (const fact of data ? admit(data, shown, context.settings.skills) : []) {
    context.hand({ fact, earlier: evidenceIn([...shown, ...since], fact) });
    noteKnown(state, fact);
  }
}

/** Finds facts worth testing, by mining failures and by asking a model, and hands them to the detector-evaluator. */
export const skillProposer: Learner<Shapes> = {
  name: 'skill-proposer',
  version: 3,
  initial: () => ({ tasks: 0, recent: [], pending: [], known: [] }),
  section: () => null,

  evolve(state, { event, at }, context) {
    if (event.type === 'model-answered') proposeAnswered(state, event, context);
    if (event.type !== 'task-closed' && (event.type !== 'task-corrected' || !event.before.steps)) return;
    const { digest } = event;
    if (digest.actor.unreviewed) return;
    const settings = context.settings.skills;
    const origin = originOf(digest, at, context.late);
    if (settings.mine) proposeMined(state, digest, origin, context);

    const isNew = event.type === 'task-closed';
    if (isNew || state.recent.some((each) => each.origin.task === digest.id)) {
      state.recent = remember(state.recent, recentTask(origin, attemptsOf(digest.steps)), settings.recentTasks);
    }
    if (!isNew || context.late) return;
    state.tasks++;
    ask(state, digest.id, settings);
  },

  requests({ question }) {
    if (!question) return [];
    const { id, task, shown, known, maxFacts } = question;
    const input: ProposerInput = { tasks: viewOf(shown).tasks, known, maxFacts };
    return [{ id, purpose: 'propose-skills', task, input }];
  },
};
