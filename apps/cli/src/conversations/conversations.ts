import {
  exportAllTasks,
  exportConversations,
  getConversation,
  listAllTasks,
  listConversations,
} from '@economizer/contracts/api/conversations';
import { connect } from '../server/connect';
import { filterOf, type FilterOptions } from '../terminal/filter-options';
import { type JsonOption, report } from '../terminal/report';
import { conversationView, listView } from './conversations.view';

interface ListOptions extends JsonOption, FilterOptions {
  mine?: boolean;
  sort: 'cost' | 'time';
  limit?: number;
  csv?: boolean;
}

const routes = {
  conversation: { page: listConversations, csv: exportConversations },
  task: { page: listAllTasks, csv: exportAllTasks },
};

async function list(unit: keyof typeof routes, options: ListOptions): Promise<void> {
  const query = {
    ...filterOf(options),
    mine: options.mine ? 'true' : undefined,
    sort: options.sort,
    limit: options.limit,
  };
  if (options.csv) process.stdout.write(await connect().call(routes[unit].csv, { query }));
  else report(options, await connect().call(routes[unit].page, { query }), (page) => listView(unit, page));
}

export async function conversations(id: string | undefined, options: ListOptions): Promise<void> {
  if (id === undefined) return list('conversation', options);
  if (options.csv) throw new Error('--csv is for the list. One conversation can be printed with --json.');
  report(options, await connect().call(getConversation, { params: { id: id.trim().toLowerCase() } }), conversationView);
}

export function tasks(options: ListOptions): Promise<void> {
  return list('task', options);
}
