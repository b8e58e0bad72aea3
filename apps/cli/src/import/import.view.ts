import { plural } from '@economizer/format/plural';
import { count, describeTokens } from '@economizer/format/figures';
import type { FileProblem } from '@economizer/traces/history/files';
import type { Totals } from '@economizer/traces/history/totals';
import { table } from '../terminal/report';
import { fileProblemLines, problemLine } from './problems';

export interface ImportResult extends Totals {
  files: number;
  /** What is known to be missing or approximate in the totals. */
  notes: string[];
  /** `added`, `corrected` and `ignored` are absent in a dry run. */
  repos: (Totals & { repo: string; added?: number; corrected?: number; ignored?: number; refused?: string })[];
  /** Repositories that the organisation does not capture. */
  withheld: string[];
  skipped: FileProblem[];
  warnings: FileProblem[];
}

/** Goes to standard error, also beside `--json`. */
export function renderProblems(result: ImportResult): string {
  return [
    ...fileProblemLines(result),
    ...result.withheld.map((repo) =>
      problemLine('withheld:', `${repo} matches none of the organisation's capture patterns.`),
    ),
    ...result.repos.flatMap(({ repo, ignored }) =>
      ignored
        ? problemLine(
            'ignored:',
            `${repo}: ${plural(ignored, 'task')}, erased, or counted under another repository or conversation.`,
          )
        : [],
    ),
    ...result.repos.flatMap(({ repo, refused }) =>
      refused === undefined ? [] : problemLine('refused:', `${repo}: ${refused}`),
    ),
  ].join('');
}

export function renderTotals({ tasks, requests, files, tokens, notes }: ImportResult): string {
  return (
    `${plural(tasks, 'task')} with ${plural(requests, 'request')}, from ${plural(files, 'file')}.\n` +
    `Tokens: ${describeTokens(tokens)}.` +
    notes.map((note) => `\n${note}`).join('')
  );
}

export function renderImport(result: ImportResult): string {
  const rows = result.repos.map(({ repo, tasks, added = 0, corrected = 0, requests }) => [
    repo,
    ...[tasks, added, corrected, requests].map(count),
  ]);
  const next = 'Next: `economizer skills` shows what was learned, and `economizer savings` what the tasks cost.';
  return `${table(['repository', 'tasks', 'new', 'corrected', 'requests'], rows)}\n\n${renderTotals(result)}\n${next}`;
}
