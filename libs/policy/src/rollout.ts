import { cacheFields } from '@economizer/contracts/cache-fields';
import type { Trial, TrialPolicy } from '@economizer/contracts/ledger';
import type { Decisions, Policy } from '@economizer/contracts/policy';
import type { LeverMode, Settings } from '@economizer/contracts/settings';
import { fallbackOf } from '@economizer/experiments/fallback';
import { overriddenLevers } from '@economizer/experiments/overrides';
import type { ExperimentSection } from '@economizer/experiments/section';
import { isGentler, trialsServedIn } from '@economizer/experiments/trials/variant';
import { isTakenBy } from '@economizer/levers/applicable';
import { allLevers } from '@economizer/levers/catalog';
import { learned } from '@economizer/levers/lever';
import { lesserMode, settingOf } from './settings';

/** The fields of the levers that are services. */
const serviceFields: Partial<Record<string, (keyof Decided)[]>> = {
  skills: ['skills'],
  tools: ['maskedTools', 'relevanceJudge'],
  loops: ['turnBudget', 'guard'],
};

/** What was learned, or what a rollback restored. */
export type Decided = Omit<Decisions, 'values' | 'trials' | keyof ReturnType<typeof cacheFields.policy>> & {
  values: Record<string, string | undefined>;
  /** What a restored policy only observed. It is never acted on. */
  observed?: Policy['observed'];
};

/** All that decides which levers act in one repository and mode. */
export interface Switches {
  settings: Settings;
  trials: ReadonlyMap<string, TrialPolicy | 'harmful'>;
  /** Why the repository fell back to the agent's defaults, if it did. */
  fallback?: string;
  /** The levers that people overrode too often, each with the reason. */
  withdrawn: ReadonlyMap<string, string>;
}

export function switchesOf(
  repo: string,
  section: ExperimentSection | undefined,
  settings: Settings,
  trials: readonly Trial[],
): Switches {
  const served = trialsServedIn(repo, trials, section?.rulings ?? [], settings.ledger);
  const withdrawn = overriddenLevers(section?.overrides ?? {}, settings.ledger).filter(([lever]) => !served.has(lever));
  for (const [lever] of withdrawn) served.set(lever, 'harmful');
  const fallback = fallbackOf(section, settings.ledger)?.reason;
  return { settings, trials: served, fallback, withdrawn: new Map(withdrawn) };
}

const ceilingOf = ({ settings, fallback }: Switches): LeverMode =>
  lesserMode(settings.levers.all, fallback ? 'observe' : 'on');

export interface Rollout {
  mode: LeverMode;
  trial?: TrialPolicy;
  /** What keeps the lever from being on, or its trial from being served. */
  limit?: 'harm' | 'fallback' | `levers.${string}`;
}

/** A trial turns a lever on unless an admin has turned that lever off. One that did harm stays off, whatever its mode. */
export function rolloutOf(name: string, switches: Switches): Rollout {
  const { levers } = switches.settings;
  const trial = switches.trials.get(name);
  if (levers[name] === 'off') return { mode: 'off', limit: `levers.${name}` };
  if (trial === 'harmful') return { mode: 'off', limit: 'harm' };
  const ceiling = ceilingOf(switches);
  if (trial && lesserMode(ceiling, levers.trials) === 'on') return { mode: 'on', trial };

  const own = settingOf(switches.settings, `levers.${name}`) as LeverMode;
  const mode = lesserMode(ceiling, own);
  const wider = ceiling === levers.all ? 'levers.all' : 'fallback';
  if (!trial) return mode === 'on' ? { mode } : { mode, limit: mode === own ? `levers.${name}` : wider };
  // Outside the trial, the value that did harm here would be served again.
  return {
    mode: isGentler(trial) ? lesserMode(mode, 'observe') : mode,
    limit: ceiling === 'on' ? 'levers.trials' : wider,
  };
}

/** Sorts each lever's decision into those that agents act on and those that are only observed. */
export function rollOut(
  decided: Decided,
  switches: Switches,
  { agent, isFrozen }: { agent: string; isFrozen: boolean },
): Decisions & Pick<Policy, 'levers' | 'observed'> {
  const { settings } = switches;
  // It starts with the values that leave an agent alone.
  const acted: Decisions = {
    skills: [],
    maskedTools: [],
    relevanceJudge: false,
    turnBudget: null,
    guard: null,
    values: {},
    cacheLifetime: null,
    trials: [],
  };
  const observed: Policy['observed'] = {};
  const levers = { trials: lesserMode(ceilingOf(switches), settings.levers.trials) } as Policy['levers'];
  const outsideTrials: Decided['values'] = {};
  for (const { name } of allLevers) {
    const { mode, trial } = rolloutOf(name, switches);
    levers[name] = mode;
    if (mode === 'off') continue;
    const target = mode === 'on' ? acted : observed;
    const fields = serviceFields[name] ?? [];
    for (const field of fields) Reflect.set(target, field, decided[field]);

    const given = trial?.value ?? (isFrozen ? learned : (settingOf(settings, `${name}.value`) as string | undefined));
    const known = decided.values[name] ?? (mode === 'observe' ? decided.observed?.values?.[name] : undefined);
    const value = !trial && !isTakenBy(agent, name) ? undefined : given === learned ? known : given;
    if (value !== undefined) (target.values ??= {})[name] = value;
    if (trial && (value !== undefined || fields.length > 0)) acted.trials.push(trial);
    if (!trial && mode === 'on') outsideTrials[name] = value;
  }
  if (observed.values) Object.assign(observed, cacheFields.policy(observed.values));
  return Object.assign(acted, cacheFields.policy(outsideTrials), { levers, observed });
}
