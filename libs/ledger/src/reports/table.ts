import type { Dimension, Key, Line, Measure } from './lines';

/** Lines in columns, which take a fraction of their room and add up many times faster. */
export interface Table {
  /** A row's code is the place of its key in `keys`. */
  columns: Partial<Record<Dimension, { keys: Key[]; codes: number[] }>>;
  measures: Measure[];
  /** Row after row, a number for each measure. */
  numbers: Float64Array;
}

/** Which keys to keep. A table that lacks one of these dimensions must hold only keys that would be kept. */
export type Selection = Partial<Record<Dimension, (key: Key) => boolean>>;

/** Gives each value the next number when it is first seen. */
class Numbering<Value> extends Map<Value, number> {
  of(value: Value): number {
    const known = this.get(value);
    return known ?? this.set(value, this.size).size - 1;
  }
}

export function tableOf(
  lines: readonly Line[],
  dimensions: readonly Dimension[],
  isKept: (measure: string) => boolean,
): Table {
  const columns: Table['columns'] = {};
  for (const dimension of dimensions) {
    const keys = new Numbering<Key>();
    const codes = lines.map((line) => keys.of(line[dimension]));
    columns[dimension] = { keys: [...keys.keys()], codes };
  }
  const found = new Set<string>();
  for (const { amounts } of lines) for (const measure in amounts) found.add(measure);
  const measures = [...found].filter(isKept) as Measure[];
  const numbers = new Float64Array(lines.length * measures.length);
  let cell = 0;
  for (const { amounts } of lines) for (const measure of measures) numbers[cell++] = amounts[measure] ?? 0;
  return { columns, measures, numbers };
}

/** Whether a table has a key that is selected in each of its dimensions. If not, it has no row that is. */
export function mayMatch({ columns }: Table, selection: Selection): boolean {
  return Object.entries(columns).every(([dimension, { keys }]) =>
    keys.some(selection[dimension as Dimension] ?? (() => true)),
  );
}

/** People type these names, so their case means nothing. */
function folded(dimension: Dimension, key: Key): Key {
  return dimension === 'team' || dimension === 'workload' ? (key?.toLowerCase() ?? null) : key;
}

const noKeys: Omit<Line, 'amounts'> = {
  repository: null,
  month: null,
  day: null,
  team: null,
  actor: null,
  workload: null,
  agent: null,
  model: null,
  'pull-request': null,
  check: null,
};

/** Adds tables up by some dimensions. It holds one row of sums for each group, however many rows it is given. */
export class Totals {
  private readonly groups = new Map<string, { keys: Key[]; sums: number[] }>();
  private readonly measures = new Numbering<Measure>();

  constructor(
    private readonly by: readonly Dimension[],
    private readonly selection: Selection = {},
  ) {}

  add(table: Table): this {
    const { numbers } = table;
    const places = table.measures.map((measure) => this.measures.of(measure));
    const width = places.length;
    const sumsById: (number[] | undefined)[] = [];
    this.groupIds(table).forEach((id, row) => {
      if (id < 0) return;
      const sums = (sumsById[id] ??= this.sumsFor(table, row));
      for (let column = 0; column < width; column++) {
        const place = places[column] ?? 0;
        sums[place] = (sums[place] ?? 0) + (numbers[row * width + column] ?? 0);
      }
    });
    return this;
  }

  /** A line for each group. Its other dimensions are null, and its measures at zero are left out. */
  lines(): Line[] {
    const measures = [...this.measures.keys()];
    return Array.from(this.groups.values(), ({ keys, sums }) => {
      const line: Line = { ...noKeys, amounts: {} };
      this.by.forEach((dimension, index) => (line[dimension] = keys[index] ?? null));
      measures.forEach((measure, place) => sums[place] && (line.amounts[measure] = sums[place]));
      return line;
    });
  }

  /** For each row: -1 where it is not selected, or else a small number that rows with the same keys share. */
  private groupIds({ columns, measures, numbers }: Table): Int32Array {
    const ids = new Int32Array(numbers.length / (measures.length || 1));
    for (const [dimension, { keys, codes }] of Object.entries(columns)) {
      const keeps = this.selection[dimension as Dimension];
      const kept = keeps && keys.map(keeps);
      if (kept?.includes(false)) codes.forEach((code, row) => kept[code] || (ids[row] = -1));
      if (keys.length === 1 || !this.by.includes(dimension as Dimension)) continue;
      const pairs = new Numbering<number>();
      ids.forEach((id, row) => id >= 0 && (ids[row] = pairs.of(id * keys.length + (codes[row] ?? 0))));
    }
    return ids;
  }

  private sumsFor({ columns }: Table, row: number): number[] {
    const keys = this.by.map((dimension) => columns[dimension]?.keys[columns[dimension].codes[row] ?? 0] ?? null);
    // No key is empty or has a line break.
    const name = this.by.map((dimension, index) => folded(dimension, keys[index] ?? null)).join('\n');
    const group = this.groups.get(name) ?? { keys, sums: [] };
    this.groups.set(name, group);
    // Of several spellings the same one is shown, in whichever order they come.
    keys.forEach((key, index) => key !== null && key < (group.keys[index] ?? '') && (group.keys[index] = key));
    while (group.sums.length < this.measures.size) group.sums.push(0);
    return group.sums;
  }
}
