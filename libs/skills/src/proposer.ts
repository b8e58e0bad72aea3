import type { Digest } from '@economizer/contracts/digest';
import { hashOf } from '@economizer/contracts/hash';
import type { Learner, Lesson } from '@economizer/contracts/learner';
import type { ModelAnswered, ModelRequest } from '@economizer/contracts/models';
import type { SkillSettings } from '@economizer/contracts/skills';
import { attemptsOf } from './detectors/commands';
import { detect } from './detectors/detect';
import { type Fact, type Proposal, type Witness, witnessOf } from './fact';
import { follow, type Lead } from './mining/leads';
import { mine } from './mining/mine';
import { admit } from './model/admit';
import { proposerAnswerSchema, type ProposerInput } from './model/prompt';
import { viewOf } from './model/view';
import { evidenceIn, hasFailure, type RecentTask, recentTask, remember } from './recent';

const maxKnown = 20;

/** An unanswered question gives way to a new one after this many rounds; sooner would starve a slow model. */
const patience = 4;

interface Question {
  id: string;
  /** The task that is charged for it. */
  task: string;
  /** How many tasks there were when it was put. */
  after: number;
  shown: RecentTask[];
  known: string[];
  maxFacts: number;
}

interface ProposerState {
  tasks: number;
  recent: RecentTask[];
  leads: Lead[];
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

function proposeMined(state: ProposerState, digest: Digest, witness: Witness, lesson: Lesson<Shapes>): void {
  for (const sighting of mine(digest)) {
    const { fact } = sighting;
    const findings = detect(fact.detector, attemptsOf(digest.steps));
    if (!findings?.confirmed) continue;
    const lead = follow(state.leads, sighting, { witness, findings });
    const { minCitations, share } = lesson.settings.skills;
    const recurs = !lead.evidence || lead.evidence.length >= minCitations;
    // A fact about the environment may recur in other repositories, so it is tracked from its first sighting.
    if (!recurs && !(share && fact.shareable && witness.environment !== '')) continue;

    // The evaluator may have dropped a fact that it was handed before, so every sighting hands it on again.
    const before = lead.evidence ? state.recent.filter((each) => each.witness.task !== witness.task) : [];
    const inRecent = new Set([witness.task, ...before.map((each) => each.witness.task)]);
    const older = lead.evidence?.filter((each) => !inRecent.has(each.witness.task)) ?? [];
    lesson.hand({ fact, earlier: [...older, ...evidenceIn(before, fact)] });
    if (!recurs) continue;
    delete lead.evidence;
    if (lead.backing === true) noteKnown(state, fact);
  }
}

function ask(state: ProposerState, task: string, settings: SkillSettings): void {
  const { tasks, recent, known, question } = state;
  const { proposeEvery, proposeOnlyAfterFailures, factsPerProposal: maxFacts } = settings;
  if (proposeEvery === 0 || tasks % proposeEvery !== 0) return;
  if (question && tasks - question.after < patience * proposeEvery) return;
  if (proposeOnlyAfterFailures && !recent.slice(-proposeEvery).some(hasFailure)) return;
  state.question = { id: hashOf('propose-skills', task), task, after: tasks, shown: [...recent], known, maxFacts };
}

function proposeAnswered(state: ProposerState, { request, answer }: ModelAnswered, lesson: Lesson<Shapes>): void {
  if (state.question?.id !== request) return;
  const { shown } = state.question;
  delete state.question;
  const { data } = proposerAnswerSchema.safeParse(answer);
  const wasShown = new Set(shown.map(({ witness }) => witness.task));
  const since = state.recent.filter(({ witness }) => !wasShown.has(witness.task));
  for (const fact of data ? admit(data, shown, lesson.settings.skills) : []) {
    lesson.hand({ fact, earlier: evidenceIn([...shown, ...since], fact) });
    noteKnown(state, fact);
  }
}

/** Finds facts worth testing, by mining failures and by asking a model, and hands them to the detector-evaluator. */
export const skillProposer: Learner<Shapes> = {
  name: 'skill-proposer',
  version: 3,
  initial: () => ({ tasks: 0, recent: [], leads: [], known: [] }),
  section: () => null,

  evolve(state, { event, at }, lesson) {
    if (event.type === 'model-answered') proposeAnswered(state, event, lesson);
    if (event.type !== 'task-closed' && (event.type !== 'task-corrected' || !event.before.steps)) return;
    const { digest } = event;
    if (digest.actor.unreviewed) return;
    const settings = lesson.settings.skills;
    const witness = witnessOf(digest, at, lesson.late);
    if (settings.mine) proposeMined(state, digest, witness, lesson);

    const isNew = event.type === 'task-closed';
    if (isNew || state.recent.some((each) => each.witness.task === digest.id)) {
      state.recent = remember(state.recent, recentTask(witness, attemptsOf(digest.steps)), settings.recentTasks);
    }
    if (!isNew || lesson.late) return;
    state.tasks++;
    ask(state, digest.id, settings);
  },

  requests({ question }) {
    if (!question) return [];
    const { id, task, shown, known, maxFacts } = question;
    const request: ModelRequest = {
      id,
      purpose: 'propose-skills',
      task,
      // Most callers only ask whether there is a question.
      get input(): ProposerInput {
        return { tasks: viewOf(shown).tasks, known, maxFacts };
      },
    };
    return [request];
  },
};
