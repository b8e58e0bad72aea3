import type { Filter, Group, Grouping } from '@economizer/contracts/api/savings';
import { type CsvCell, csvOf, usdCell as usd } from '@economizer/format/csv';
import { netUsdOf, ownCallsUsdOf } from './known';

const columns: Record<string, (group: Group) => CsvCell> = {
  tasks: ({ tasks }) => tasks,
  requests: ({ requests }) => requests,
  input_tokens: ({ tokens }) => tokens.input,
  cache_read_tokens: ({ tokens }) => tokens.cacheRead,
  cache_write_5m_tokens: ({ tokens, cacheWrite1hTokens }) => tokens.cacheWrite - cacheWrite1hTokens,
  cache_write_1h_tokens: ({ cacheWrite1hTokens }) => cacheWrite1hTokens,
  output_tokens: ({ tokens }) => tokens.output,
  cost_usd: ({ costUsd }) => usd(costUsd),
  metered_usd: ({ costUsd, meteredUsd }) => usd(costUsd && meteredUsd),
  subscription_list_usd: ({ costUsd, subscriptionUsd }) => usd(costUsd && subscriptionUsd),
  unpriced_requests: ({ unpricedRequests }) => unpricedRequests,
  own_calls_usd: (group) => usd(ownCallsUsdOf(group)),
  computed_net_saving_usd: (group) =>
    usd(netUsdOf(group) === null ? null : group.computed.netUsd - group.computed.estimated.usd),
  upper_bound_still_savable_usd: ({ costUsd, potential }) =>
    usd(costUsd && potential.totalUsd - potential.estimated.usd),
  agent_reported_usd: ({ costUsd, reportedUsd }) => usd(costUsd && reportedUsd),
  estimated_saving_usd: ({ costUsd, computed }) => usd(costUsd && computed.estimated.usd),
  pessimistic_saving_usd: ({ costUsd, computed }) => usd(costUsd && computed.estimated.pessimisticUsd),
  estimated_still_savable_usd: ({ costUsd, potential }) => usd(costUsd && potential.estimated.usd),
  pessimistic_still_savable_usd: ({ costUsd, potential }) => usd(costUsd && potential.estimated.pessimisticUsd),
};

export function totalsCsv(by: Grouping, groups: readonly Group[], filter: Partial<Filter>): string {
  const all: typeof columns = { [by]: ({ key }) => key ?? '', ...columns };
  if (by === 'actor') all.name = ({ name }) => name ?? null;
  const rows = groups.map((group) => Object.values(all).map((cell) => cell(group)));
  return csvOf(Object.keys(all), rows, filter);
}
