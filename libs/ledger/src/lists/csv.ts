import type { Listed } from '@economizer/contracts/api/conversations';
import { type CsvCell, type CsvFilters, csvOf, decimal } from '@economizer/format/csv';

const columns: Record<string, (row: Listed) => CsvCell> = {
  id: ({ id }) => id,
  repository: ({ repo }) => repo,
  actor: ({ actor }) => actor ?? null,
  name: ({ name }) => name ?? null,
  agent: ({ agent }) => agent,
  mode: ({ mode }) => mode,
  workload: ({ workload }) => workload ?? null,
  source: ({ source }) => source,
  at: ({ at }) => (at === null ? null : new Date(at).toISOString()),
  tasks: ({ tasks }) => tasks,
  turns: ({ turns }) => turns,
  cost_usd: ({ costUsd }) => decimal(costUsd),
  unpriced_requests: ({ unpricedRequests }) => unpricedRequests,
  agent_reported_usd: ({ reportedUsd }) => decimal(reportedUsd),
  outcome: ({ outcome }) => (outcome.success ? 'succeeded' : 'failed'),
  outcome_source: ({ outcome }) => outcome.source,
};

export function listCsv(rows: readonly Listed[], filters: CsvFilters): string {
  const cells = rows.map((row) => Object.values(columns).map((cell) => cell(row)));
  return csvOf(Object.keys(columns), cells, filters);
}
