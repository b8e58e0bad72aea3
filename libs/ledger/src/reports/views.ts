import type { Dimension, Key, Line } from './lines';
import { type Selection, type Table, tableOf, Totals } from './table';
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

/** Of each table of each view: how many numbers it has, and of which models. */
export type Contents = Record<View, { size: number; models?: Key[] }[]>;

/** So that no release reads another's summaries. Raise the number when lines are priced or stored in another way. */
export const viewsId = JSON.stringify([1, views]);

const viewNames = Object.keys(views) as View[];

/** A table must fit into a stored document. One with fewer than the least is not worth a query of its own. */
const rowsPerTable = { least: 50, most: 5_000 };

/** The lines under pull requests repeat spend that other lines have, so no table holds both kinds. */
const isOfPullRequests = ({ dimensions }: Shape): boolean => dimensions.includes('pull-request');

/** The view that answers with the fewest numbers, and which of its tables to read. */
export function cheapestRead(needed: Shape, { model }: Selection, contents: Contents): { view: View; parts: number[] } {
  const answers = (view: Shape): boolean =>
    isOfPullRequests(view) === isOfPullRequests(needed) &&
    (view.depth === 'all' || needed.depth === 'figures') &&
    needed.dimensions.every((each) => each === 'month' || view.dimensions.includes(each));
  const readOf = (view: View): { view: View; parts: number[]; size: number } => {
    const parts = contents[view].flatMap(({ models }, part) => (model && !models?.some(model) ? [] : part));
    return { view, parts, size: parts.reduce((sum, part) => sum + (contents[view][part]?.size ?? 0), 0) };
  };
  return viewNames
    .filter((view) => answers(views[view]))
    .map(readOf)
    .reduce((cheapest, read) => (read.size < cheapest.size ? read : cheapest));
}

/** Each model has tables of its own, so that a report on one need not read the others. */
export function tablesOf(lines: readonly Line[], shape: Shape): Table[] {
  const byModel = new Map<Key, Line[]>();
  for (const line of lines) {
    const isOwn = (line['pull-request'] !== null) === isOfPullRequests(shape);
    if (isOwn && !byModel.get(line.model)?.push(line)) byModel.set(line.model, [line]);
  }
  const parts: Line[][] = [];
  for (const own of byModel.values()) {
    own.forEach((line, index) => {
      const part = parts.at(-1);
      if (part && part.length < (index === 0 ? rowsPerTable.least : rowsPerTable.most)) part.push(line);
      else parts.push([line]);
    });
  }
  const isKept = shape.depth === 'all' ? () => true : isInFigures;
  return parts.map((part) => tableOf(part, ['month', ...shape.dimensions], isKept));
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

export function contentsOf(tables: ReadonlyMap<View, Table[]>): Contents {
  const describe = ({ numbers, columns }: Table): object => ({ size: numbers.length, models: columns.model?.keys });
  return Object.fromEntries(Array.from(tables, ([view, parts]) => [view, parts.map(describe)])) as Contents;
}
