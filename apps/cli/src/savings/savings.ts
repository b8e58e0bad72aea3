import type { ApiClient } from '@economizer/network/api-client';
import {
  exportTotals,
  type Filter,
  getSavings,
  type Group,
  type Grouping,
  groupings,
  largestPage,
  liftFallback,
  listTotals,
} from '@economizer/contracts/api/savings';
import { voidTask } from '@economizer/contracts/api/tasks';
import { connect } from '../server/connect';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';
import { renderSavings } from './savings.view';

interface SavingsOptions extends JsonOption, Omit<Filter, 'repos'> {
  repo?: string;
  by?: string;
  csv?: boolean;
  liftFallback?: string;
}

export async function savings(options: SavingsOptions): Promise<void> {
  const { repo: repos, team, agent, model, from, to } = options;
  const filter = { repos, team, agent, model, from, to };
  const by = options.by === undefined ? undefined : groupingOf(options.by);
  const api = connect();

  if (options.liftFallback !== undefined) {
    const lifted = await api.call(liftFallback, { body: { repo: options.liftFallback } });
    report(
      options,
      lifted,
      ({ repo }) => `${printable(repo)} gets its policy again, and is judged on new conversations.`,
    );
  } else if (options.csv) {
    process.stdout.write(await api.call(exportTotals, { query: { ...filter, by: by ?? 'repository' } }));
  } else {
    const [summary, rows] = await Promise.all([
      api.call(getSavings, { query: filter }),
      by && allTotals(api, filter, by),
    ]);
    report(options, { ...summary, by, rows }, renderSavings);
  }
}

function groupingOf(name: string): Grouping {
  const wanted = name.toLowerCase().replace(/^repo$/, 'repository');
  const grouping = groupings.find((each) => each === wanted);
  if (!grouping) throw new Error(`--by takes one of: ${groupings.join(', ')}.`);
  return grouping;
}

async function allTotals(api: ApiClient, filter: Partial<Filter>, by: Grouping): Promise<Group[]> {
  const all: Group[] = [];
  for (;;) {
    const { rows } = await api.call(listTotals, { query: { ...filter, by, offset: all.length, limit: largestPage } });
    all.push(...rows);
    if (rows.length < largestPage) return all;
  }
}

export async function voidOne(id: string, options: JsonOption): Promise<void> {
  report(options, await connect().call(voidTask, { params: { id } }), ({ repo, learned }) =>
    printable(`The task is void. ${repo} ${learned ? 'has been' : 'is being'} learned again without it.`),
  );
}
