import type { Dimension, Line } from './lines';
import { type Table, tableOf, Totals } from './table';
import { isInFigures } from './totals';

// A month of the books is also kept added up in several ways. A report reads the smallest that can answer it.

/** Most reports need only the measures that `figuresOf` reads, which are about half. */
export type Depth = 'figures' | 'all';

export interface Shape {
  /** Beside the month. */
  dimensions: readonly Dimension[];
  depth: Depth;
}

const figures = (...dimensions: Dimension[]): Shape => ({ dimensions, depth: 'figures' });
const all = (...dimensions: Dimension[]): Shape => ({ dimensions: [...dimensions, 'check'], depth: 'all' });

const every: Dimension[] = ['repository', 'day', 'actor', 'workload', 'team', 'agent', 'model'];

/** The first must be able to answer anything but a report on pull requests, since the others are made from it. */
const views = {
  everything: all(...every),
  repositories: all('repository', 'team', 'agent'),
  repositoriesByModel: all('repository', 'team', 'agent', 'model'),
  repositoriesByDay: all('repository', 'day', 'team', 'agent'),
  repositoriesByPayer: all('repository', 'actor', 'workload', 'team', 'agent'),
  models: figures('workload', 'agent', 'model'),
  payers: figures('actor', 'workload', 'team'),
  days: figures('day', 'agent'),
  daysByModel: figures('day', 'workload', 'agent', 'model'),
  daysByActor: figures('day', 'actor'),
  daysByRepository: figures('day', 'repository', 'team', 'agent'),
  daysByPayer: figures('day', 'repository', 'actor', 'workload', 'team', 'agent'),
  allFigures: figures(...every),
  pullRequests: figures(...every, 'pull-request'),
} satisfies Record<string, Shape>;

export type View = keyof typeof views;

/** How many numbers each table of each view has. */
export type Sizes = Record<View, number[]>;

/** Changes with the views, so that no release reads another's. */
export const viewsId = JSON.stringify(views);

const viewNames = Object.keys(views) as View[];

/** So that a table fits into a stored document. */
const rowsPerTable = 5_000;

/** The lines under pull requests repeat spend that other lines have, so no table holds both kinds. */
const isOfPullRequests = ({ dimensions }: Shape): boolean => dimensions.includes('pull-request');

export function smallestView(needed: Shape, sizes: Sizes): View {
  const answers = (view: Shape): boolean =>
    isOfPullRequests(view) === isOfPullRequests(needed) &&
    (view.depth === 'all' || needed.depth === 'figures') &&
    needed.dimensions.every((each) => each === 'month' || view.dimensions.includes(each));
  const sizeOf = (view: View): number => sizes[view].reduce((sum, size) => sum + size, 0);
  return viewNames
    .filter((view) => answers(views[view]))
    .reduce((smallest, view) => (sizeOf(view) < sizeOf(smallest) ? view : smallest));
}

export function tablesOf(lines: readonly Line[], shape: Shape): Table[] {
  const own = lines.filter((line) => (line['pull-request'] !== null) === isOfPullRequests(shape));
  return Array.from({ length: Math.ceil(own.length / rowsPerTable) }, (_, part) =>
    tableOf(
      own.slice(part * rowsPerTable, (part + 1) * rowsPerTable),
      ['month', ...shape.dimensions],
      shape.depth === 'all' ? () => true : isInFigures,
    ),
  );
}

/** One view at a time, so that a caller can let other work run between them. */
export function* viewsOf(lines: readonly Line[]): Generator<[View, Table[]]> {
  const everything = tablesOf(lines, views.everything);
  for (const view of viewNames) {
    const shape = views[view];
    if (view === 'everything') yield [view, everything];
    else if (every.every((each) => shape.dimensions.includes(each))) yield [view, tablesOf(lines, shape)];
    else {
      const totals = new Totals(['month', ...shape.dimensions]);
      for (const table of everything) totals.add(table);
      yield [view, tablesOf(totals.lines(), shape)];
    }
  }
}

export function sizesOf(tables: ReadonlyMap<View, Table[]>): Sizes {
  return Object.fromEntries(
    Array.from(tables, ([view, parts]) => [view, parts.map(({ numbers }) => numbers.length)]),
  ) as Sizes;
}
