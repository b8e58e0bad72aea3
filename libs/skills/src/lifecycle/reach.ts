import type { SkillSettings } from '@economizer/contracts/skills';
import type { Skill } from './skill';
import { isContradicted, isDisputed, isNeeded, type Standing } from './standing';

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
export function reachOf({ overall, places }: Skill, settings: SkillSettings, approved: boolean): Reach {
  // Another actor's word for the fact is enough for someone who has an environment to themselves.
  const isBacked = ({ backing, latest }: Standing): boolean =>
    approved || backing === true || (overall.backing === true && latest.alone);
  const serves = (standing: Standing): boolean =>
    standing.phase === 'confirmed' && isNeeded(standing, settings) && isBacked(standing);

  const servedOverall = serves(overall);
  if (!settings.perEnvironment || places.length === 0) return servedOverall ? everywhere : nowhere;

  const undisputed = !places.some(({ standing }) => isDisputed(standing));
  const uncontradicted = !places.some(({ standing }) => isContradicted(standing));
  const confirming = places.filter(({ standing }) => standing.confirmations > 0);
  const named = servedOverall && undisputed && (confirming.length > 1 || confirming[0]?.environment === '');
  const servedIn = (standing: Standing): boolean => {
    if (standing.phase === 'confirmed') return serves(standing);
    if (standing.phase === 'retired') return false;
    // Where it has once been confirmed, it takes a streak to withdraw it, and not one broken machine.
    return named || (servedOverall && standing.confirmations > 0);
  };
  return {
    unnamed: uncontradicted && (servedOverall || places.some(({ standing }) => serves(standing))),
    named,
    exceptions: places
      .filter(({ environment, standing }) => environment !== '' && servedIn(standing) !== named)
      .map(({ environment }) => environment)
      .sort(),
  };
}
