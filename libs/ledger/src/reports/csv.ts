import type { Figures, Filter, Group, Grouping, Ranked } from '@economizer/contracts/api/savings';
import { type CsvCell, csvOf, decimal } from '@economizer/format/csv';
import { netUsdOf, ownCallsUsdOf } from './known';

type Columns<Row> = Record<string, (row: Row) => CsvCell>;

const columns: Columns<Figures> = {
  tasks: ({ tasks }) => tasks,
  requests: ({ requests }) => requests,
  input_tokens: ({ tokens }) => tokens.input,
  cache_read_tokens: ({ tokens }) => tokens.cacheRead,
  cache_write_5m_tokens: ({ tokens, cacheWrite1hTokens }) => tokens.cacheWrite - cacheWrite1hTokens,
  cache_write_1h_tokens: ({ cacheWrite1hTokens }) => cacheWrite1hTokens,
  output_tokens: ({ tokens }) => tokens.output,
  cost_usd: ({ costUsd }) => decimal(costUsd),
  metered_usd: ({ costUsd, meteredUsd }) => decimal(costUsd && meteredUsd),
  subscription_list_usd: ({ costUsd, subscriptionUsd }) => decimal(costUsd && subscriptionUsd),
  unpriced_requests: ({ unpricedRequests }) => unpricedRequests,
  own_calls_usd: (group) => decimal(ownCallsUsdOf(group)),
  computed_net_saving_usd: (group) =>
    decimal(netUsdOf(group) === null ? null : group.computed.netUsd - group.computed.estimated.usd),
  upper_bound_still_savable_usd: ({ costUsd, potential }) =>
    decimal(costUsd && potential.totalUsd - potential.estimated.usd),
  agent_reported_usd: ({ costUsd, reportedUsd }) => decimal(costUsd && reportedUsd),
  estimated_saving_usd: ({ costUsd, computed }) => decimal(costUsd && computed.estimated.usd),
  pessimistic_saving_usd: ({ costUsd, computed }) => decimal(costUsd && computed.estimated.pessimisticUsd),
  estimated_still_savable_usd: ({ costUsd, potential }) => decimal(costUsd && potential.estimated.usd),
  pessimistic_still_savable_usd: ({ costUsd, potential }) => decimal(costUsd && potential.estimated.pessimisticUsd),
};

function csvWith<Row>(all: Columns<Row>, rows: readonly Row[], filter: Partial<Filter>): string {
  const cells = rows.map((row) => Object.values(all).map((cell) => cell(row)));
  return csvOf(Object.keys(all), cells, filter);
}

export function totalsCsv(by: Grouping, groups: readonly Group[], filter: Partial<Filter>): string {
  const all: Columns<Group> = { [by]: ({ key }: Group) => key ?? '', ...columns };
  if (by === 'actor') all.name = ({ name }) => name ?? null;
  return csvWith(all, groups, filter);
}

/** The measured saving is a share, and covers all time. */
export function rankingCsv(rows: readonly Ranked[], filter: Partial<Filter>): string {
  const all: Columns<Ranked> = {
    repository: ({ repo }) => repo,
    ...columns,
    measured_status: ({ measured }) => measured.status,
    measured_saving_low: ({ measured }) => decimal(measured.saving?.low ?? null),
    measured_saving: ({ measured }) => decimal(measured.saving?.estimate ?? null),
    measured_saving_high: ({ measured }) => decimal(measured.saving?.high ?? null),
    fallback: ({ fallback }) => fallback,
  };
  return csvWith(all, rows, filter);
}
