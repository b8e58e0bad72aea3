import type { Learner, LearnerName } from '@economizer/contracts/learner';
import type { Veto } from '@economizer/contracts/organisation';
import type { LedgerSection } from '@economizer/ledger/state';
import type { SkillSection } from '@economizer/skills/serve';
import type { ToolSection } from '@economizer/tools/state';
import { presetSettings } from './settings';

/**
 * The fields of each section that keep something away from agents. They are read from sections that an earlier
 * release stored, so their names and shapes must not change.
 */
const vetoFields: Partial<Record<LearnerName, string[]>> = {
  ledger: ['fallback', 'rulings'] satisfies (keyof LedgerSection)[],
  'detector-evaluator': ['forgotten', 'waiting'] satisfies (keyof SkillSection)[],
  'tool-stats': ['restored'] satisfies (keyof ToolSection)[],
};

function emptySection(learner: Learner): object {
  return learner.section(learner.initial(), presetSettings('default')) as object;
}

/** What is served while a new version of a learner reads a stream again: nothing but the old section's vetoes. */
export function vetoesOnly(learner: Learner, outdated: unknown): unknown {
  const fields = vetoFields[learner.name];
  const kept = Object.entries(outdated as object).filter(([field]) => fields?.includes(field));
  const mark = learner.name === 'detector-evaluator' && ({ isRelearning: true } satisfies Partial<SkillSection>);
  return fields && { ...emptySection(learner), ...Object.fromEntries(kept), ...mark };
}

/** Applies the vetoes that the learner has not read yet. */
export function withVetoes(learner: Learner, section: unknown, unread: readonly Veto[]): unknown {
  const skills = unread.flatMap(({ skill }) => skill ?? []);
  const tools = unread.flatMap(({ tool }) => tool ?? []);
  if (learner.name === 'detector-evaluator' && skills.length > 0) {
    const before = (section ?? emptySection(learner)) as SkillSection;
    return {
      ...before,
      served: before.served.filter(({ id }) => !skills.includes(id)),
      forgotten: [...new Set([...before.forgotten, ...skills])].sort(),
    } satisfies SkillSection;
  }
  if (learner.name === 'tool-stats' && tools.length > 0) {
    const before = (section ?? emptySection(learner)) as ToolSection;
    return { ...before, restored: [...before.restored, ...tools] } satisfies ToolSection;
  }
  return section;
}
