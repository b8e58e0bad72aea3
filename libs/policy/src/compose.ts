import { hashOf } from '@economizer/contracts/hash';
import { type Learner, type LearnerShapes, priorGroup, type Serving } from '@economizer/contracts/learner';
import type { Audience, Decisions, Lever, Policy } from '@economizer/contracts/policy';
import type { LeverMode, Settings } from '@economizer/contracts/settings';
import { ledger } from '@economizer/ledger/learner';
import { serveLedger } from '@economizer/ledger/serve';
import { emptyTrialBook, type TrialBook } from '@economizer/ledger/trials/book';
import { loopJudge } from '@economizer/loops/learner';
import { serveLoops } from '@economizer/loops/serve';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { serveSkills } from '@economizer/skills/serve';
import { environmentGroup } from '@economizer/skills/sharing/pool';
import type { SharedDecisions } from '@economizer/skills/sharing/review';
import { toolStats } from '@economizer/tools/learner';
import { serveTools } from '@economizer/tools/serve';
import { frozenDecisions, type Rollback } from './rollback';
import { lesserMode } from './settings';

/** What has been learned of one repository, and of the organisation around it. */
export interface Knowledge {
  section<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Shapes['section'] | undefined;
  prior?<Shapes extends LearnerShapes>(learner: Learner<Shapes>, group: string): Shapes['prior'] | undefined;
}

export interface Circumstances {
  audience: Audience;
  settings: Settings;
  modelAvailable?: boolean;
  trials?: TrialBook;
  sharedSkills?: SharedDecisions;
  rollback?: Rollback;
  /** Only gives the notice: a pause turns the levers off through `settings`. */
  paused?: boolean;
}

/** Each lever's fields, with the values that leave an agent alone. */
const idle = {
  skills: { skills: [] },
  tools: { maskedTools: [], relevanceJudge: false },
  loops: { turnBudget: null, guard: null },
  cache: { cacheLifetime: null },
  trials: { trials: [] },
} satisfies Record<Lever, Partial<Decisions>>;

function leverMode({ levers }: Settings, lever: Lever): LeverMode {
  return lesserMode(levers.all, levers[lever]);
}

export function composePolicy(knowledge: Knowledge, circumstances: Circumstances): Policy {
  const { audience, settings, modelAvailable = false, trials = emptyTrialBook(), rollback, paused } = circumstances;
  const serving = <Shapes extends LearnerShapes>(learner: Learner<Shapes>): Serving<Shapes['prior']> => ({
    audience,
    settings,
    modelAvailable,
    prior: knowledge.prior?.(learner, priorGroup(audience)),
  });
  const { fallback, controlShare, ...priced } = serveLedger(knowledge.section(ledger), serving(ledger), trials);
  const prior = knowledge.prior?.(detectorEvaluator, environmentGroup(audience.environment));
  const { forgottenSkills, skills, withheld } = serveSkills(
    knowledge.section(detectorEvaluator),
    { audience, settings, prior },
    circumstances.sharedSkills,
  );
  const decided: Decisions = rollback
    ? // A rollback does not bring back a trial that has ended.
      { ...frozenDecisions(rollback, audience, knowledge.section(detectorEvaluator), withheld), trials: priced.trials }
    : {
        skills,
        ...serveTools(knowledge.section(toolStats), serving(toolStats)),
        ...serveLoops(knowledge.section(loopJudge), serving(loopJudge)),
        ...priced,
      };

  const acted: Record<string, unknown> = {};
  const observed: Record<string, unknown> = {};
  const levers = {} as Policy['levers'];
  for (const lever of Object.keys(idle) as Lever[]) {
    const mode = (levers[lever] = lesserMode(leverMode(settings, lever), fallback ? 'observe' : 'on'));
    for (const [field, nothing] of Object.entries(idle[lever]) as [keyof Decisions, unknown][]) {
      acted[field] = mode === 'on' ? decided[field] : nothing;
      if (mode === 'observe') observed[field] = decided[field];
    }
  }
  const notice = paused
    ? 'Paused by an admin: every lever is off.'
    : (fallback ?? (rollback && `Rolled back to version ${rollback.policy.version}, and frozen.`));
  // With no lever on, both arms would be the same, and would only dilute what is measured later.
  const share = Object.values(levers).includes('on') ? controlShare : 0;
  return versioned({ ...(acted as Decisions), levers, observed, controlShare: share, forgottenSkills }, notice);
}

/** Gives content its version. The notice is left out of it, so that a restored version keeps its name. */
export function versioned(content: Omit<Policy, 'v' | 'version' | 'notice'>, notice?: string): Policy {
  return { v: 1, version: hashOf(content), ...content, ...(notice && { notice }) };
}
