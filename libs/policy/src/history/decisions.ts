import { placeName } from '@economizer/contracts/api/policy';
import type { Trial } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import type { OrganisationEvent } from '@economizer/contracts/organisation';
import { patternName } from '@economizer/format/figures';
import { textOfSetting, whereSet } from '@economizer/format/setting-text';

/** An event of the organisation's stream that can change policies, and whose it can change. */
export interface PolicyDecision {
  reason: string;
  repos: string;
  /** The one lever, or other section of the settings, that it bears on. */
  section?: string;
  agent?: string;
  mode?: Mode;
  /** The id of a shared skill, whose text the event does not hold. */
  shared?: { skill: string; environment: string };
}

const sharedVerbs = { approve: 'approved', revoke: 'took back the approval of', forget: 'forgot' };

function sectionOf(setting: string): string | undefined {
  if (['preset', 'levers.all', 'levers.trials'].includes(setting)) return undefined;
  const [section, key] = setting.split('.');
  return section === 'levers' ? key : section;
}

function onTrial(trial: Pick<Trial, 'lever' | 'repos'> | undefined, what: string): PolicyDecision | undefined {
  return trial && { repos: trial.repos, section: trial.lever, reason: `The trial of ${trial.lever} ${what}` };
}

export function decisionIn(event: OrganisationEvent, trials: readonly Trial[]): PolicyDecision | undefined {
  const trial = 'id' in event ? trials.find(({ id }) => id === event.id) : undefined;
  switch (event.type) {
    case 'setting-changed': {
      const { name, value, repos, mode } = event;
      const what =
        value === null ? 'unset' : typeof value === 'object' ? 'changed' : `set to \`${textOfSetting(value)}\``;
      return { repos, mode, section: sectionOf(name), reason: `\`${name}\` was ${what} for ${whereSet(event)}.` };
    }
    case 'paused':
    case 'resumed':
      return { repos: event.repos, reason: `An admin ${event.type} ${patternName(event.repos)}.` };
    case 'policy-frozen':
    case 'policy-thawed': {
      const { repo, agent, mode } = event;
      const what =
        event.type === 'policy-frozen' ? `rolled it back to ${event.policy.version.slice(0, 8)}` : 'unfroze it';
      return {
        repos: repo,
        agent,
        mode,
        reason: `The policy of ${agent}, ${mode}, ${placeName(event)}: an admin ${what}.`,
      };
    }
    case 'shared-skill-decided': {
      const { skill, environment, decision } = event;
      const reason = `An admin ${sharedVerbs[decision]} a skill that is shared in ${environment}:`;
      return { repos: '*', section: 'skills', shared: { skill, environment }, reason };
    }
    case 'trial-started':
      return onTrial(event.trial, `started, with “${event.trial.value}”.`);
    case 'trial-stopped':
      return onTrial(trial, 'was stopped by an admin.');
    case 'trial-restarted':
      return onTrial(trial, `started again. ${event.reason}`);
    // The evidence is left out: it is pooled over repositories that a reader may not be allowed to see.
    case 'trial-promoted':
      return onTrial(trial, 'was promoted.');
    case 'trial-rolled-back':
      return onTrial(trial, 'was rolled back, as it did harm.');
    default:
      return undefined;
  }
}
