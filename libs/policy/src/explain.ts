import { placeName, type WithheldSkill } from '@economizer/contracts/api/policy';
import type { Override } from '@economizer/contracts/organisation';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { LeverMode, Settings } from '@economizer/contracts/settings';
import { holdReasons } from '@economizer/contracts/skills';
import { describeOverride } from '@economizer/format/setting-text';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import type { Omission } from '@economizer/skills/serve';
import { composePolicy, type Knowledge, type PolicyContext, skillsFor } from './compose';
import { fallbackNotice, pauseNotice, withdrawalNotice } from './notices';
import { rolloutOf, type Switches } from './rollout';
import { settingOf, winningOverrides } from './settings';

// Says why agents do not get something. The rules that decide it are in rollout.ts and in the skills' serve.ts.

/** Where a setting's value comes from. `overrides` are those that made `settings`, in their order. */
function describeSource(name: string, settings: Settings, overrides: readonly Override[]): string {
  const override = winningOverrides(overrides).get(name);
  if (override) return describeOverride(override);
  const source = settings.preset === 'default' ? 'by default' : `in the preset \`${settings.preset}\``;
  return `\`${name}\` is \`${String(settingOf(settings, name))}\` ${source}.`;
}

/** Why a lever is not on, or its trial is not served. Undefined where nothing holds it back. */
export function explainLever(
  lever: string,
  switches: Switches,
  { overrides, paused }: { overrides: readonly Override[]; paused: boolean },
): string | undefined {
  const { limit } = rolloutOf(lever, switches);
  if (limit === undefined) return undefined;
  if (limit === 'levers.all' && paused) return pauseNotice;
  if (limit === 'fallback') return fallbackNotice(switches.fallback ?? '');
  if (limit !== 'harm') return describeSource(limit, switches.settings, overrides);
  const withdrawal = switches.withdrawn.get(lever);
  return withdrawal
    ? withdrawalNotice(lever, withdrawal)
    : `The trial of ${lever} showed harm, so the lever stays off until that trial is stopped.`;
}

export function describeFrozen(audiences: readonly Audience[]): string {
  const names = audiences.map((each) => `${each.agent}, ${each.mode}, ${placeName(each)}`);
  return `A frozen policy gains no skill or mask until it is unfrozen. Frozen: ${names.join('; ')}.`;
}

function describeOmission(omission: Omission, { audience, settings }: PolicyContext): string {
  switch (omission.cause) {
    case 'environment':
      return audience.environment === undefined
        ? 'It does not hold in every environment, and none was named.'
        : `The evidence does not support it in ${audience.environment}.`;
    case 'agent':
      return `It does not hold for ${audience.agent}.`;
    case 'cap':
      return `Skills that are worth more fill \`skills.tokenCap\`, which is ${settings.skills.tokenCap} tokens.`;
    case 'twin':
      return `Another skill about the same failure is served in its place: ${omission.twin}`;
  }
}

/** The skills that an audience gets, and those that it does not though they are active or wait for approval. */
export function explainSkills(
  knowledge: Knowledge,
  context: PolicyContext,
  lever: { mode: LeverMode; reason?: string },
): { served: Policy['skills']; withheld: WithheldSkill[] } {
  const { rollback } = context;
  const { skills, omitted } = skillsFor(knowledge, context);
  // Reports ask for thousands of audiences, so the whole policy is composed only where it is frozen.
  const served = lever.mode !== 'on' ? [] : rollback ? composePolicy(knowledge, context).skills : skills;
  const overall =
    lever.mode === 'on'
      ? rollback && { cause: 'frozen' as const, reason: describeFrozen([rollback]) }
      : { cause: 'lever' as const, reason: lever.reason ?? '' };
  const all: WithheldSkill[] = [
    ...(overall ? skills.map((skill) => ({ ...skill, ...overall })) : []),
    ...omitted.map((omission) => {
      const { id, text, cause } = omission;
      const own = { cause, reason: describeOmission(omission, context) };
      return { id, text, ...(overall && (cause === 'cap' || cause === 'twin') ? overall : own) };
    }),
    ...(knowledge.section(detectorEvaluator)?.waiting ?? []).map(({ id, text, holds }) => {
      const reason = ['It waits for approval.', ...holds.map((hold) => holdReasons[hold])].join(' ');
      return { id, text, cause: 'approval' as const, reason };
    }),
  ];
  // A skill may be the repository's own and shared too. Its first reason stands.
  const ids = [...served, ...all].map(({ id }) => id);
  return { served, withheld: all.filter(({ id }, index) => ids.indexOf(id) === served.length + index) };
}
