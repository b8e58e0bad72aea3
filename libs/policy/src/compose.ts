import { hashOf } from '@economizer/contracts/hash';
import { type Learner, type LearnerShapes, priorGroup, type Serving } from '@economizer/contracts/learner';
import type { Trial } from '@economizer/contracts/ledger';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { Settings } from '@economizer/contracts/settings';
import { controlShareOf } from '@economizer/experiments/control-share';
import { ledger } from '@economizer/ledger/learner';
import { learnedValues, type Values } from '@economizer/ledger/values';
import { allLevers } from '@economizer/levers/catalog';
import { loopJudge } from '@economizer/loops/learner';
import { serveLoops } from '@economizer/loops/serve';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { serveSkills } from '@economizer/skills/serve';
import { environmentGroup } from '@economizer/skills/sharing/pool';
import type { SharedDecisions } from '@economizer/skills/sharing/review';
import { toolStats } from '@economizer/tools/learner';
import { serveTools } from '@economizer/tools/serve';
import { noticeOf } from './notices';
import { frozenDecisions, type Rollback } from './rollback';
import { rollOut, switchesOf } from './rollout';
import { settingOf } from './settings';

/** What has been learned of one repository, and of the organisation around it. */
export interface Knowledge {
  section<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Shapes['section'] | undefined;
  prior?<Shapes extends LearnerShapes>(learner: Learner<Shapes>, group: string): Shapes['prior'] | undefined;
}

export interface PolicyContext {
  audience: Audience;
  settings: Settings;
  modelAvailable?: boolean;
  trials?: readonly Trial[];
  sharedSkills?: SharedDecisions;
  rollback?: Rollback;
  /** Only gives the notice: a pause turns the levers off through `settings`. */
  paused?: boolean;
}

export function skillsFor(knowledge: Knowledge, context: PolicyContext): ReturnType<typeof serveSkills> {
  const { audience, settings, sharedSkills } = context;
  const prior = knowledge.prior?.(detectorEvaluator, environmentGroup(audience.environment));
  return serveSkills(knowledge.section(detectorEvaluator), { audience, settings, prior }, sharedSkills);
}

/** By lever: the value that was learned for an audience. */
export function valuesFor(knowledge: Knowledge, { audience, settings }: PolicyContext): Values {
  return learnedValues(knowledge.section(ledger), audience, settings, {
    prior: knowledge.prior?.(ledger, priorGroup(audience)),
    isOn: (lever) => settingOf(settings, `levers.${lever}`) === 'on',
  });
}

export function composePolicy(knowledge: Knowledge, context: PolicyContext): Policy {
  const { audience, settings, modelAvailable = false, trials = [], rollback } = context;
  const serving = <Shapes extends LearnerShapes>(learner: Learner<Shapes>): Serving<Shapes['prior']> => ({
    audience,
    settings,
    modelAvailable,
    prior: knowledge.prior?.(learner, priorGroup(audience)),
  });
  const section = knowledge.section(ledger);
  const { forgottenSkills, skills, withheld } = skillsFor(knowledge, context);
  const decided = rollback
    ? frozenDecisions(rollback, audience, knowledge.section(detectorEvaluator), withheld)
    : {
        skills,
        ...serveTools(knowledge.section(toolStats), serving(toolStats)),
        ...serveLoops(knowledge.section(loopJudge), serving(loopJudge)),
        values: valuesFor(knowledge, context),
      };

  // A rollback does not bring back a trial that has ended, so these are always today's.
  const switches = switchesOf(audience.repo, section, settings, trials);
  const rolledOut = rollOut(decided, switches, { agent: audience.agent, isFrozen: !!rollback });
  // With no lever on, both arms would be the same, and would only dilute what is measured later.
  const controlShare = allLevers.some(({ name }) => rolledOut.levers[name] === 'on')
    ? controlShareOf(settings.ledger)
    : 0;
  return versioned({ ...rolledOut, controlShare, forgottenSkills }, noticeOf(switches, context));
}

/** Gives content its version. The notice is left out of it, so that a restored version keeps its name. */
export function versioned(content: Omit<Policy, 'v' | 'version' | 'notice'>, notice?: string): Policy {
  return { v: 1, version: hashOf(content), ...content, ...(notice && { notice }) };
}
