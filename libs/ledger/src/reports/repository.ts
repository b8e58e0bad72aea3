import type { Answer } from '@economizer/contracts/api/route';
import type { getRepositorySavings } from '@economizer/contracts/api/savings';
import type { LedgerSettings } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import { pointsOf } from '../books/curve';
import { advantageOf } from '../cache/choice';
import { pooledControl } from '../control/count';
import { fallbackOf } from '../control/fallback';
import type { LedgerState } from '../state';
import { measure } from './measured';

export function repositorySavings(
  { section, curve }: LedgerState,
  settings: LedgerSettings,
): Omit<Answer<typeof getRepositorySavings>, 'repo'> {
  return {
    curve: pointsOf(curve),
    cache: Object.entries(section.cache).map(([group, evidence]) => {
      const [mode, ...agent] = group.split('/');
      return { agent: agent.join('/'), mode: mode as Mode, tasks: evidence.tasks, advantage: advantageOf(evidence) };
    }),
    measured: measure(pooledControl([section]), settings),
    fallback: fallbackOf(section, settings) ?? null,
  };
}
