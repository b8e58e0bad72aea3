import type { SkillSettings } from '@economizer/contracts/skills';
import type { Skill } from './skill';
import { isContradicted, isDisputed, isNeeded, type EvidenceSummary } from './summary';

/** The environments in which a skill is served. */
export interface Reach {
  /** For a request that names no environment. */
  unnamed: boolean;
  /** For a named environment, unless it is one of the exceptions. */
  named: boolean;
  exceptions: string[];
}

export const everywhere: Reach = { unnamed: true, named: true, exceptions: [] };
export const nowhere: Reach = { unnamed: false, named: false, exceptions: [] };

export function reaches({ unnamed, named, exceptions }: Reach, environment: string | undefined): boolean {
  return environment === undefined ? unnamed : named !== exceptions.includes(environment);
}

export function reachesAnyone({ unnamed, named, exceptions }: Reach): boolean {
  return unnamed || named || exceptions.length > 0;
}

export function covers(wide: Reach, narrow: Reach): boolean {
  const environments = [undefined, ...wide.exceptions, ...narrow.exceptions];
  return (wide.named || !narrow.named) && environments.every((each) => reaches(wide, each) || !reaches(narrow, each));
}

/**
 * Where the evidence supports a skill. An environment's own evidence decides first. One that has none gets what was
 * confirmed in two environments, or in an unknown one, and is disputed in none.
 */
export function reachOf({ overall, byEnvironment }: Skill, settings: SkillSettings, approved: boolean): Reach {
  // In an environment with a single actor, a second actor's confirmation from another environment is enough.
  const isCorroborated = ({ corroboration, latest }: EvidenceSummary): boolean =>
    approved || corroboration === true || (overall.corroboration === true && latest.alone);
  const serves = (summary: EvidenceSummary): boolean =>
    summary.phase === 'confirmed' && isNeeded(summary, settings) && isCorroborated(summary);

  const servedOverall = serves(overall);
  if (!settings.perEnvironment || byEnvironment.length === 0) return servedOverall ? everywhere : nowhere;

  const undisputed = !byEnvironment.some(({ summary }) => isDisputed(summary));
  const uncontradicted = !byEnvironment.some(({ summary }) => isContradicted(summary));
  const confirming = byEnvironment.filter(({ summary }) => summary.confirmations > 0);
  const named = servedOverall && undisputed && (confirming.length > 1 || confirming[0]?.environment === '');
  const servedIn = (summary: EvidenceSummary): boolean => {
    if (summary.phase === 'confirmed') return serves(summary);
    if (summary.phase === 'retired') return false;
    // After one confirmation here, only a streak of contradictions withdraws it, since one machine may be broken.
    return named || (servedOverall && summary.confirmations > 0);
  };
  return {
    unnamed: uncontradicted && (servedOverall || byEnvironment.some(({ summary }) => serves(summary))),
    named,
    exceptions: byEnvironment
      .filter(({ environment, summary }) => environment !== '' && servedIn(summary) !== named)
      .map(({ environment }) => environment)
      .sort(),
  };
}
