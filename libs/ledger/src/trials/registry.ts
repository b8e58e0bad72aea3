import { concise } from './levers/concise';
import { effort } from './levers/effort';
import type { TrialLever } from './levers/lever';
import { sourceViews } from './levers/source-views';

export const trialLevers: readonly TrialLever[] = [effort, concise, sourceViews];

export function findLever(name: string): TrialLever | undefined {
  return trialLevers.find((lever) => lever.name === name);
}
