import { cacheFields } from '@economizer/contracts/cache-fields';
import type { TrialPolicy } from '@economizer/contracts/ledger';
import type { Decisions, Policy } from '@economizer/contracts/policy';
import type { LeverMode, Settings } from '@economizer/contracts/settings';
import { isGentler } from '@economizer/experiments/trials/variant';
import { isTakenBy } from '@economizer/levers/applicable';
import { allLevers } from '@economizer/levers/catalog';
import { learned } from '@economizer/levers/lever';
import { lesserMode, settingOf } from './settings';

/** The fields of the levers that are services, with the values that leave an agent alone. */
const inactive = {
  skills: { skills: [] },
  tools: { maskedTools: [], relevanceJudge: false },
  loops: { turnBudget: null, guard: null },
} satisfies Record<string, Partial<Decisions>>;

const serviceFields = new Map(Object.entries(inactive).map(([name, fields]) => [name, Object.keys(fields)]));

/** What was learned, or what a rollback restored. */
export type Decided = Omit<Decisions, 'values' | 'trials' | keyof ReturnType<typeof cacheFields.policy>> & {
  values: Record<string, string | undefined>;
  /** What a restored policy only observed. It is never acted on. */
  observed?: Policy['observed'];
};

/** A trial turns a lever on unless an admin has turned that lever off. One that did harm stays off, whatever its mode. */
function rolloutOf(
  name: string,
  settings: Settings,
  trial: TrialPolicy | 'harmful' | undefined,
): { mode: LeverMode; trial?: TrialPolicy } {
  const { all, trials, [name]: chosen } = settings.levers;
  if (trial === 'harmful' || chosen === 'off') return { mode: 'off' };
  if (trial && lesserMode(all, trials) === 'on') return { mode: 'on', trial };
  const mode = lesserMode(all, settingOf(settings, `levers.${name}`) as LeverMode);
  // Outside the trial, the value that did harm here would be served again.
  return { mode: trial && isGentler(trial) ? lesserMode(mode, 'observe') : mode };
}

/** Sorts each lever's decision into those that agents act on and those that are only observed. */
export function rollOut(
  decided: Decided,
  settings: Settings,
  trials: ReadonlyMap<string, TrialPolicy | 'harmful'>,
  { agent, isFrozen }: { agent: string; isFrozen: boolean },
): Decisions & Pick<Policy, 'levers' | 'observed'> {
  const acted: Decisions = {
    ...inactive.skills,
    ...inactive.tools,
    ...inactive.loops,
    values: {},
    ...cacheFields.policy({}),
    trials: [],
  };
  const observed: Policy['observed'] = {};
  const levers = { trials: lesserMode(settings.levers.all, settings.levers.trials) } as Policy['levers'];
  const outsideTrials: Decided['values'] = {};
  for (const { name } of allLevers) {
    const { mode, trial } = rolloutOf(name, settings, trials.get(name));
    levers[name] = mode;
    if (mode === 'off') continue;
    const target = mode === 'on' ? acted : observed;
    const fields = (serviceFields.get(name) ?? []) as (keyof Decided)[];
    for (const field of fields) Object.assign(target, { [field]: decided[field] });

    const given = trial?.value ?? (isFrozen ? learned : (settingOf(settings, `${name}.value`) as string | undefined));
    const known = decided.values[name] ?? (mode === 'observe' ? decided.observed?.values?.[name] : undefined);
    const value = !trial && !isTakenBy(agent, name) ? undefined : given === learned ? known : given;
    if (value !== undefined) (target.values ??= {})[name] = value;
    if (trial && (value !== undefined || fields.length > 0)) acted.trials.push(trial);
    if (!trial && mode === 'on') outsideTrials[name] = value;
  }
  if (observed.values) Object.assign(observed, cacheFields.policy(observed.values));
  return { ...acted, ...cacheFields.policy(outsideTrials), levers, observed };
}
