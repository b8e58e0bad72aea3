import { allPages } from '@economizer/network/pages';
import {
  exportOwnTotals,
  exportTotals,
  getSavings,
  type Grouping,
  groupings,
  largestPage,
  liftFallback,
  listOwnTotals,
  listTotals,
} from '@economizer/contracts/api/savings';
import { voidTask } from '@economizer/contracts/api/tasks';
import { connect } from '../server/connect';
import { filterOf, type FilterOptions } from '../terminal/filter-options';
import { checkRepo } from '../terminal/repo-option';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';
import { renderOwnSpend, renderSavings } from './savings.view';

interface SavingsOptions extends JsonOption, FilterOptions {
  mine?: boolean;
  by?: string;
  csv?: boolean;
  liftFallback?: string;
}

export async function savings(options: SavingsOptions): Promise<void> {
  const filter = filterOf(options);
  const by = options.by === undefined ? undefined : groupingOf(options.by);
  const query = { ...filter, by: by ?? 'repository' };
  const api = connect();
  await checkRepo(options);

  if (options.liftFallback !== undefined) {
    const lifted = await api.call(liftFallback, { body: { repo: options.liftFallback } });
    report(
      options,
      lifted,
      ({ repo }) => `${printable(repo)} gets its policy again, and is judged on new conversations.`,
    );
  } else if (options.csv) {
    process.stdout.write(await api.call(options.mine ? exportOwnTotals : exportTotals, { query }));
  } else if (options.mine) {
    report(
      options,
      await allPages(largestPage, (page) => api.call(listOwnTotals, { query: { ...query, ...page } })),
      renderOwnSpend,
    );
  } else {
    const [summary, totals] = await Promise.all([
      api.call(getSavings, { query: filter }),
      by && allPages(largestPage, (page) => api.call(listTotals, { query: { ...query, ...page } })),
    ]);
    report(options, { ...summary, by, rows: totals?.rows }, renderSavings);
  }
}

function groupingOf(name: string): Grouping {
  const wanted = name
    .toLowerCase()
    .replace(/^repo$/, 'repository')
    .replace(/^pr$/, 'pull-request');
  const grouping = groupings.find((each) => each === wanted);
  if (!grouping) throw new Error(`--by takes one of: ${groupings.join(', ')}.`);
  return grouping;
}

export async function voidOne(id: string, options: JsonOption): Promise<void> {
  report(options, await connect().call(voidTask, { params: { id } }), ({ repo, learned }) =>
    printable(`The task is void. ${repo} ${learned ? 'has been' : 'is being'} learned again without it.`),
  );
}
