import type { LedgerSettings } from '@economizer/contracts/ledger';
import type { CacheLifetime, Mode } from '@economizer/contracts/names';
import { dollarsAt, type Pricing, ratesOf, type Request } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';

/** What recent tasks would have cost under each lifetime. */
export interface CacheEvidence {
  tasks: number;
  /** `tasks`, faded like the dollars. */
  weight: number;
  usd: Record<CacheLifetime, number>;
}

/** The organisation's experience with one agent and mode. */
export interface CachePrior {
  tasks: number;
  /** The share of the cost under 1 hour that 5 minutes saves; negative where it costs more. */
  advantage: number;
}

/** Anthropic's models share these proportions, and the choice depends on nothing else. No report shows these dollars. */
const usualRates = { input: 5, cacheRead: 0.5, cacheWrite: 6.25, cacheWrite1h: 10, output: 25 };

/** The cost of requests for the choice, which must also be made for a model whose two write prices nobody has given. */
export function weightOf(requests: readonly Request[], pricing: Pricing): number {
  return requests.reduce((sum, request) => {
    const rates = ratesOf(request.model, promptSize(request), pricing);
    return sum + dollarsAt(rates && rates.cacheWrite1h > rates.cacheWrite ? rates : usualRates, request.usage);
  }, 0);
}

export function emptyCacheEvidence(): CacheEvidence {
  return { tasks: 0, weight: 0, usd: { '5m': 0, '1h': 0 } };
}

/** A negative sign takes a task out again. */
export function addCacheEvidence(evidence: CacheEvidence, usd: CacheEvidence['usd'], sign: number, decay = 1): void {
  evidence.tasks += sign;
  evidence.weight = evidence.weight * decay + sign;
  for (const lifetime of ['5m', '1h'] as const) {
    evidence.usd[lifetime] = evidence.usd[lifetime] * decay + sign * usd[lifetime];
  }
}

export function advantageOf({ usd }: CacheEvidence): number {
  return usd['1h'] > 0 ? 1 - usd['5m'] / usd['1h'] : 0;
}

/** Beyond this, more tasks change no decision, and the prior can stay the same. */
const priorTasksCounted = 100;

/** Coarse, because every change of a prior is an event in each repository that adopts it. */
export function cachePriorOf(repositories: readonly CacheEvidence[]): CachePrior {
  const total = emptyCacheEvidence();
  for (const { tasks, usd } of repositories) {
    total.tasks += tasks;
    total.usd['5m'] += usd['5m'];
    total.usd['1h'] += usd['1h'];
  }
  const tasks = total.tasks <= 10 ? total.tasks : Math.min(priorTasksCounted, total.tasks - (total.tasks % 10));
  return { tasks, advantage: Math.round(advantageOf(total) * 100) / 100 };
}

/** The cheaper lifetime, or null while neither the repository nor the organisation has seen enough tasks. */
export function chooseLifetime(
  own: CacheEvidence = emptyCacheEvidence(),
  prior: CachePrior = { tasks: 0, advantage: 0 },
  mode: Mode,
  settings: LedgerSettings,
): CacheLifetime | null {
  const priorWeight = Math.min(prior.tasks, settings.cachePriorTasks);
  // The prior includes this repository's own tasks, so the two counts must not be added.
  const tasks = Math.max(own.tasks, priorWeight > 0 ? prior.tasks : 0);
  if (tasks < (mode === 'headless' ? settings.cacheMinTasks : settings.cacheMinInteractiveTasks)) return null;
  const advantage = own.weight * advantageOf(own) + priorWeight * prior.advantage;
  if (advantage === 0) return null;
  return advantage > 0 ? '5m' : '1h';
}
