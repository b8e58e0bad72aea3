import type { FindCursor } from 'mongodb';

const valuesAtOnce = 10_000;

/** A field's values in batches that fit a query. The answer to `distinct` would be one document of at most 16 MB. */
export async function* valuesOf<Row>(rows: FindCursor<Row>, field: keyof Row & string): AsyncGenerator<string[]> {
  let values = new Set<string>();
  for await (const row of rows.project<Record<string, string | undefined>>({ [field]: true }).batchSize(valuesAtOnce)) {
    const value = row[field];
    if (value === undefined || values.add(value).size < valuesAtOnce) continue;
    yield [...values];
    values = new Set();
  }
  yield [...values];
}
