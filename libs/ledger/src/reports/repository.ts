import type { Answer } from '@economizer/contracts/api/route';
import type { getRepositorySavings, ValueReport } from '@economizer/contracts/api/savings';
import { cacheFields } from '@economizer/contracts/cache-fields';
import type { LedgerSettings } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import { fallbackOf } from '@economizer/experiments/fallback';
import { measure } from '@economizer/experiments/reports/measured';
import { pooledControl } from '@economizer/experiments/section';
import { savingOf } from '@economizer/levers/evidence';
import { pointsOf } from '../books/curve';
import type { LedgerSection, LedgerState } from '../state';

export function repositorySavings(
  { section, curve }: LedgerState,
  settings: LedgerSettings,
  now: number,
): Omit<Answer<typeof getRepositorySavings>, 'repo'> {
  const values = valueReports(section);
  return {
    curve: pointsOf(curve),
    values,
    ...cacheFields.repository(values),
    measured: measure(pooledControl([section]), settings, now),
    fallback: fallbackOf(section, settings) ?? null,
  };
}

function valueReports({ values }: LedgerSection): ValueReport[] {
  return Object.entries(values).flatMap(([group, byLever]) => {
    const [mode, ...agent] = group.split('/');
    return Object.entries(byLever).map(([lever, evidence]) => ({
      lever,
      agent: agent.join('/'),
      mode: mode as Mode,
      tasks: evidence.tasks,
      baseline: evidence.baseline,
      savings: Object.fromEntries(Object.keys(evidence.usd).map((value) => [value, savingOf(evidence, value)])),
    }));
  });
}
