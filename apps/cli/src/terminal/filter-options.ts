import { Option } from 'commander';
import type { Filter } from '@economizer/contracts/api/savings';

export type FilterOptions = Omit<Filter, 'repos'> & { repo?: string };

/** The options that every report on spend takes. */
export function filterOptions(): Option[] {
  return [
    new Option('--repo <pattern>', 'only this repository, or those that match; * stands for any characters'),
    new Option('--team <name>', 'only this team'),
    new Option('--actor <id>', 'only this actor'),
    new Option('--workload <name>', 'only this workload'),
    new Option('--agent <name>', 'only this agent'),
    new Option('--model <name>', 'only this model'),
    new Option('--month <month>', 'only this calendar month, in UTC, as 2026-01').conflicts(['from', 'to']),
    new Option('--from <day>', 'the first day, in UTC, as 2026-01-31 (default: all time)'),
    new Option('--to <day>', 'the last day'),
  ];
}

export function filterOf({
  repo,
  team,
  actor,
  workload,
  agent,
  model,
  month,
  from,
  to,
}: FilterOptions): Partial<Filter> {
  return { repos: repo, team, actor, workload, agent, model, month, from, to };
}
