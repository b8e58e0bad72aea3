import type { Policy } from '@economizer/contracts/policy';
import { isRecord } from '../files';

const isText = (value: unknown): value is string => typeof value === 'string';
const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1;
const isListOf = (value: unknown, fits: (item: Record<string, unknown>) => boolean): boolean =>
  Array.isArray(value) && value.every((item) => isRecord(item) && fits(item));

export function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(isText);
}

/** Checks what the adapter acts on. `policySchema` says more, but zod takes as long to load as Node to start. */
export function isPolicy(value: unknown): value is Policy {
  return (
    isRecord(value) &&
    value.v === 1 &&
    isText(value.version) &&
    isListOf(value.skills, ({ id, text }) => isText(id) && isText(text)) &&
    isTexts(value.maskedTools) &&
    isTexts(value.forgottenSkills) &&
    isListOf(value.trials, (trial) => isTexts([trial.id, trial.lever, trial.value]) && isShare(trial.share)) &&
    (value.guard === null || isRecord(value.guard)) &&
    (value.cacheLifetime === null || value.cacheLifetime === '5m' || value.cacheLifetime === '1h') &&
    isRecord(value.levers) &&
    isRecord(value.observed) &&
    isShare(value.controlShare)
  );
}
