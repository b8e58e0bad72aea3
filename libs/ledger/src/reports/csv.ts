import type { Group, Grouping } from '@economizer/contracts/api/savings';
import { netUsdOf, ownCallsUsdOf } from './known';

/** To a hundredth of a cent, and never in exponent form. An unknown amount is an empty cell, not a zero. */
const usd = (value: number | null): string => (value === null ? '' : value.toFixed(4));

const columns: Record<string, (group: Group) => string | number> = {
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

/** RFC 4180, after a byte-order mark: without one, Excel reads UTF-8 as the local code page. */
export function totalsCsv(by: Grouping, groups: readonly Group[]): string {
  const header = [by, ...Object.keys(columns)];
  const rows = groups.map((group) => [textCell(group.key ?? ''), ...Object.values(columns).map((cell) => cell(group))]);
  return `\uFEFF${[header, ...rows].map((row) => `${row.join(',')}\r\n`).join('')}`;
}

/**
 * Names come from traces. A spreadsheet runs a cell that starts like a formula, even a quoted one; and where its locale
 * splits at semicolons, a cell can start after any of those.
 */
function textCell(text: string): string {
  const inert = text.replace(/(^|[;,\t])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${inert.replaceAll('"', '""')}"`;
}
