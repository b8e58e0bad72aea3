import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import type { Learner, EvolveContext } from '@economizer/contracts/learner';
import { conversationKeysIn } from '@economizer/learning/conversation-key';
import { putLast } from '@economizer/learning/recency';
import type { SkillDecision, SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import { attemptsOf } from './detectors/commands';
import { detect } from './detectors/detect';
import { type Fact, type Proposal, type TaskOrigin, originOf } from './fact';
import { decide } from './lifecycle/decide';
import { review, type AdminDecision } from './lifecycle/review';
import { newSkill, observe, type Skill } from './lifecycle/skill';
import { isSameFact } from './model/likeness';
import { addDelivery, type Delivery, type Recipient, recipientPageOf } from './recipients';
import { sectionOf, type SkillSection } from './serve';
import { poolSharedSkills, type SharedSkill } from './sharing/pool';
import { skillProposer } from './proposer';

export interface EvaluatorState {
  skills: Skill[];
  decisions: AdminDecision[];
  /** Facts that were retired for good and then dropped to make room. They are never tracked again. */
  retiredIds: string[];
  /** Where its tasks ran, from the least to the most recent. */
  environments: string[];
}

interface Shapes {
  state: EvaluatorState;
  section: SkillSection;
  handed: Proposal;
  page: Recipient[];
  entry: Delivery;
  prior: SharedSkill[];
}

const changes: Record<SkillStatus, string> = {
  active: 'Now active',
  waiting: 'No longer active, until it is approved',
  candidate: 'No longer active, for want of evidence',
  unneeded: 'No longer active, as too few tasks need it',
  superseded: 'Replaced by a better skill',
  retired: 'Retired, as tasks contradict it',
  forgotten: 'Forgotten',
};

const decisions: Record<SkillDecision, string> = {
  approve: 'Approved by an admin',
  revoke: 'An admin took the approval back',
  pin: 'Pinned by an admin',
  unpin: 'Unpinned by an admin',
  forget: 'Forgotten by an admin',
};

function isTested({ status }: Skill, settings: SkillSettings): boolean {
  return status !== 'forgotten' && (status !== 'retired' || settings.canReturn);
}

/** Makes room for one more fact: retired ones go first, then those seen once, then one actor's. Served ones stay. */
function makeRoom(state: EvaluatorState, settings: SkillSettings): boolean {
  const decided = new Set(state.decisions.map(({ skill }) => skill));
  const tracked = state.skills.filter(({ fact, adopted }) => !adopted && !decided.has(fact.id));
  if (tracked.length < settings.maxFacts) return true;
  const priority = ({ status, overall }: Skill): number => {
    if (status === 'retired') return 0;
    return overall.confirmations < 2 ? 1 : overall.corroboration === true ? 3 : 2;
  };
  const [least] = tracked.filter(({ status }) => status !== 'active').sort((a, b) => priority(a) - priority(b));
  if (!least) return false;
  if (!isTested(least, settings)) state.retiredIds.push(least.fact.id);
  state.skills = state.skills.filter((skill) => skill !== least);
  return true;
}

/** Whether a proposal repeats a tracked skill. A held or one-actor skill does not block one without holds. */
function isDuplicate({ fact: known, status, overall }: Skill, fact: Fact): boolean {
  if (!isSameFact(known, fact)) return false;
  const isReliable = known.holds.length === 0 && (overall.corroboration === true || status === 'retired');
  return known.id === fact.id || status === 'forgotten' || isReliable || fact.holds.length > 0;
}

function track(
  state: EvaluatorState,
  { fact, earlier }: Proposal,
  { at, seq }: Recorded,
  context: EvolveContext<Shapes>,
): void {
  const settings = context.settings.skills;
  const isBlocked = state.retiredIds.includes(fact.id) || state.decisions.some(({ topic }) => topic === fact.topic);
  if (isBlocked || state.skills.some((skill) => isDuplicate(skill, fact)) || !makeRoom(state, settings)) return;
  const skill = newSkill(fact, at, seq);
  for (const evidence of earlier) observe(skill, evidence, settings, { records: context.records });
  state.skills.push(skill);
}

function adoptShared(state: EvaluatorState, fact: Fact, at: number): void {
  const known = state.skills.find((each) => each.fact.id === fact.id);
  if (known) known.adopted = true;
  else state.skills.push({ ...newSkill(fact, at), adopted: true });
}

function evaluate(
  state: EvaluatorState,
  digest: Digest,
  origin: TaskOrigin,
  { settings: { skills: settings }, records }: EvolveContext<Shapes>,
  before?: Digest['steps'],
): void {
  if (digest.actor.unreviewed) return;
  const commands = attemptsOf(digest.steps);
  const commandsBefore = before && attemptsOf(before);
  const given = digest.assignment?.applied.skills ?? [];
  const givenTopics = state.skills.filter(({ fact }) => given.includes(fact.id)).map(({ fact }) => fact.topic);
  for (const skill of state.skills) {
    const { agent = digest.agent, detector, topic } = skill.fact;
    const findings = agent === digest.agent && isTested(skill, settings) && detect(detector, commands);
    if (!findings) continue;
    const task = { given: givenTopics.includes(topic), before: commandsBefore && detect(detector, commandsBefore) };
    observe(skill, { origin, findings }, settings, { ...task, records });
  }
}

function updateStatuses(state: EvaluatorState, { event, at }: Recorded, context: EvolveContext<Shapes>): void {
  for (const { skill, status } of review(state.skills, state.decisions, context.settings.skills)) {
    const { id, text } = skill.fact;
    if (event.type === 'skill-decided' && event.skill === id) context.explain(`${decisions[event.decision]}: ${text}`);
    else if ((status === 'active') !== (skill.status === 'active')) context.explain(`${changes[status]}: ${text}`);
    if (status !== skill.status) Object.assign(skill, { status, since: at });
  }
}

/** Tests every proposed fact on every task, and decides which are served where. */
export const detectorEvaluator: Learner<Shapes> = {
  name: 'detector-evaluator',
  version: 3,
  follows: skillProposer,
  initial: () => ({ skills: [], decisions: [], retiredIds: [], environments: [] }),
  section: (state, settings) => sectionOf(state, settings.skills),
  priors: poolSharedSkills,
  fold: addDelivery,

  needs: (recorded, { received }) => [
    ...conversationKeysIn(recorded),
    ...received.flatMap(({ earlier }) => earlier.map(({ origin }) => origin.conversation)),
  ],

  evolve(state, recorded, context) {
    const { event, at } = recorded;
    const settings = context.settings.skills;
    for (const proposal of context.received) track(state, proposal, recorded, context);
    if (event.type === 'task-closed' && event.digest.environment !== undefined) {
      const { environment } = event.digest;
      putLast(state.environments, environment, state.environments.indexOf(environment), settings.maxEnvironments);
    }
    if (event.type === 'skill-decided')
      state.decisions = decide(state.skills, state.decisions, event.skill, event.decision);
    else if (event.type === 'prior-adopted' && event.learner === detectorEvaluator.name)
      adoptShared(state, event.prior as Fact, at);
    else if (event.type === 'task-corrected' && event.before.steps) {
      evaluate(state, event.digest, originOf(event.digest, at, context.late), context, event.before.steps);
    } else if (event.type === 'task-closed' && state.skills.length > 0) {
      const origin = originOf(event.digest, at, context.late);
      evaluate(state, event.digest, origin, context);
      const given = event.digest.assignment?.applied.skills ?? [];
      const skills = state.skills.map(({ fact }) => fact.id).filter((id) => given.includes(id));
      const { actor, task } = origin;
      if (skills.length > 0) context.write(recipientPageOf(actor), { actor, skills, task, at: origin.at });
    }
    updateStatuses(state, recorded, context);
  },
};
