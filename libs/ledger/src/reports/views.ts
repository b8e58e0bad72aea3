import type { Dimension, Line } from './lines';
import { type Table, tableOf, Totals } from './table';

// A month of the books is also kept added up in several ways. A report reads the smallest that can answer it.

const detail: Dimension[] = ['repository', 'check', 'day', 'actor', 'workload', 'team', 'agent', 'model'];

/** The dimensions of each view beside the month, the smallest view first. */
const views = {
  actors: ['actor', 'team'],
  days: ['day', 'workload', 'team', 'agent', 'model'],
  repositories: ['repository', 'check', 'team', 'agent', 'model'],
  actorsByRepository: ['repository', 'check', 'actor', 'workload', 'team', 'agent', 'model'],
  actorsByDay: ['day', 'actor', 'workload', 'team', 'agent'],
  repositoriesByDay: ['repository', 'check', 'day', 'team', 'agent'],
  detail,
  pullRequests: [...detail, 'pull-request'],
} satisfies Record<string, Dimension[]>;

export type View = keyof typeof views;

const viewNames = Object.keys(views) as View[];
const dimensionsOf = (view: View): Dimension[] => ['month', ...views[view]];

/** So that a table fits into a stored document. */
const rowsPerTable = 5_000;

export function viewWith(dimensions: readonly Dimension[]): View {
  return viewNames.find((view) => dimensions.every((each) => dimensionsOf(view).includes(each))) ?? 'detail';
}

/** The lines under pull requests repeat spend that other lines have, so no view holds both kinds. */
export function tablesOf(lines: readonly Line[], view: View): Table[] {
  const own = lines.filter((line) => (line['pull-request'] !== null) === (view === 'pullRequests'));
  return Array.from({ length: Math.ceil(own.length / rowsPerTable) }, (_, part) =>
    tableOf(own.slice(part * rowsPerTable, (part + 1) * rowsPerTable), dimensionsOf(view)),
  );
}

export function viewsOf(lines: readonly Line[]): Record<View, Table[]> {
  const whole = { detail: tablesOf(lines, 'detail'), pullRequests: tablesOf(lines, 'pullRequests') };
  const addedUp = (view: View): Table[] => {
    const totals = new Totals(dimensionsOf(view));
    for (const table of whole.detail) totals.add(table);
    return tablesOf(totals.lines(), view);
  };
  const others = viewNames.filter((view) => !(view in whole)).map((view) => [view, addedUp(view)]);
  return { ...(Object.fromEntries(others) as Record<View, Table[]>), ...whole };
}
