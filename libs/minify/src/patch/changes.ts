import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Patched } from '../api';

export interface Changes {
  files: string[];
  /** Unified, as `git apply` takes it. */
  diff: string;
  notes: string[];
}

const diffOptions = { context: 3, headerOptions: FILE_HEADERS_ONLY };

export function changesOf(results: Patched[]): Changes {
  const changed = results.filter(({ before, text }) => before !== text);
  const diffs = changed.map(({ path, before, text }) => {
    const oldName = before === undefined ? '/dev/null' : `a/${path}`;
    return createTwoFilesPatch(oldName, `b/${path}`, before ?? '', text, undefined, undefined, diffOptions);
  });
  return {
    files: changed.map(({ path }) => path),
    diff: diffs.join(''),
    notes: results.flatMap(({ path, notes }) => notes.map((note) => `${path}: ${note}`)),
  };
}
