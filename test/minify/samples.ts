import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = join(__dirname, 'fixtures');

/** A file in each language, with the constructs that a minifier gets wrong. */
export const samples = readdirSync(folder).map((path) => ({ path, text: readFileSync(join(folder, path), 'utf8') }));

export function sample(extension: string): { path: string; text: string } {
  const found = samples.find(({ path }) => path.endsWith(extension));
  if (!found) throw new Error(`There is no sample that ends in ${extension}.`);
  return found;
}
