import type { Policy } from '@economizer/contracts/policy';
import { isFields } from '@economizer/traces/fields';

const isText = (value: unknown): value is string => typeof value === 'string';
const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1;
const isListOf = (value: unknown, fits: (item: Record<string, unknown>) => boolean): boolean =>
  Array.isArray(value) && value.every((item) => isFields(item) && fits(item));

export function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(isText);
}

/** Checks what the adapter acts on. `policySchema` says more, but zod takes as long to load as Node to start. */
export function isPolicy(value: unknown): value is Policy {
  return (
    isFields(value) &&
    value.v === 1 &&
    isText(value.version) &&
    isListOf(value.skills, ({ id, text }) => isText(id) && isText(text)) &&
    isTexts(value.maskedTools) &&
    isTexts(value.forgottenSkills) &&
    isListOf(value.trials, (trial) => isTexts([trial.id, trial.lever, trial.value]) && isShare(trial.share)) &&
    (value.guard === null || isFields(value.guard)) &&
    isFields(value.values) &&
    isTexts(Object.values(value.values)) &&
    isFields(value.levers) &&
    isFields(value.observed) &&
    isShare(value.controlShare)
  );
}
