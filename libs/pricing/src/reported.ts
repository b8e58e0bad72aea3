import type { Rates } from '@economizer/contracts/prices';
import { pricedBy } from '@economizer/contracts/priced-by';
import type { RequestEvent } from '@economizer/contracts/trace';
import { ratesCosting } from './rates';
import { isPlaceholder, totalUsage } from './usage';

type Served = Pick<RequestEvent, 'model' | (typeof pricedBy)[number]>;
type Turn = Served & Pick<RequestEvent, 'usage' | 'reportedUsd'>;

/** Undefined unless the agent reported a cost for every request with this model, tier and speed. */
export type ReportedRates = (request: Served) => Rates | undefined;

const isAlike = (a: Served, b: Served): boolean => a.model === b.model && pricedBy.every((key) => a[key] === b[key]);

/**
 * The rates at which one task's requests cost what the agent itself reported. The sum is the agent's; its split among
 * token classes, and so any saving, is a guess. Agents report 0 for a model that they do not know either.
 */
export function reportedRates(turns: readonly Turn[]): ReportedRates | undefined {
  if (!turns.some(({ reportedUsd }) => reportedUsd)) return undefined;
  const known: { served: Served; rates?: Rates }[] = [];
  return (served) => {
    let found = known.find((each) => isAlike(each.served, served));
    if (!found) known.push((found = { served, rates: ratesOfAll(turns.filter((turn) => isAlike(turn, served))) }));
    return found.rates;
  };
}

function ratesOfAll(turns: readonly Turn[]): Rates | undefined {
  const used = turns.filter((turn) => !isPlaceholder(turn));
  if (used.length === 0 || !used.every(({ reportedUsd }) => reportedUsd)) return undefined;
  const usd = used.reduce((sum, { reportedUsd = 0 }) => sum + reportedUsd, 0);
  return ratesCosting(usd, totalUsage(used));
}
