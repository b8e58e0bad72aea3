import { basename } from 'node:path';
import { isFields } from '../fields';
import { savedJson, whyUnreadable } from './files';

const example = '{"owner__name-123": true, "owner__name-456": false}';

/** Whether each run solved its task, by `labelOf` its file. */
export type Labels = ReadonlyMap<string, boolean>;

/** A file's name up to its first dot, in lower case. The dot in a task's name such as `owner__name.js-12` does not count. */
export function labelOf(file: string): string {
  const [label = ''] = /^[^.]+__[^.]+(?<!-\d+(?:_\w+)?)\.\w+-\d+[^.]*|^[^.]*/.exec(basename(file.trim())) ?? [];
  return label.toLowerCase().normalize();
}

function outcomeOf(value: unknown): boolean | null | undefined {
  if (value === null) return null;
  const word = typeof value === 'object' ? '' : JSON.stringify(value).replace(/["\s]/g, '').toLowerCase();
  return word === 'true' || word === '1' ? true : word === 'false' || word === '0' ? false : undefined;
}

/** Reads a JSON object of names and outcomes. `null` stands for a run that was not graded. */
export function readLabels(file: string): Labels {
  let json: unknown;
  try {
    json = savedJson(file);
  } catch (error) {
    const why = error instanceof SyntaxError ? `is no JSON like ${example}: ${error.message}` : whyUnreadable(error);
    throw new Error(`The labels file ${file} ${why}.`, { cause: error });
  }
  if (!isFields(json)) throw new Error(`The labels file ${file} must be a JSON object such as ${example}.`);
  const labels = new Map<string, boolean>();
  for (const [name, value] of Object.entries(json)) {
    const outcome = outcomeOf(value);
    if (outcome === undefined) throw new Error(`In the labels file ${file}, "${name}" must be true, false or null.`);
    if (labels.get(labelOf(name)) === !outcome && outcome !== null) {
      throw new Error(`In the labels file ${file}, "${labelOf(name)}" is both true and false. Keep one.`);
    }
    if (outcome !== null) labels.set(labelOf(name), outcome);
  }
  return labels;
}
