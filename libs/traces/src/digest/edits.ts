import type { Step } from '@economizer/contracts/digest';
import { resolveIn } from '../shell/line';

const maxEditedFiles = 200;

/**
 * The files that a task changed. Throwaway scripts are left out: agents give them the same names in every task,
 * which would make unrelated tasks look as if they overlapped. Those are the files later removed, or run from the root.
 */
export function editedFilesOf(steps: readonly Step[]): string[] {
  const files = new Set<string>();
  for (const { edited = [], invocations = [] } of steps) {
    for (const file of edited) files.add(file);
    if (files.size === 0) continue;
    for (const { program, args, role, folder = '.' } of invocations) {
      if (program === 'rm') for (const arg of args) files.delete(resolveIn(folder, arg));
      else if (folder === '.' && (role === 'check' || role === 'other') && !(args[0] ?? '/').includes('/')) {
        files.delete(args[0] ?? '');
      }
    }
  }
  return [...files].slice(0, maxEditedFiles);
}

/** Stands in for a grader: the last check since the last edit, if there is one, did not fail. */
export function endsWithoutFailingCheck(steps: readonly Step[]): boolean {
  const last = steps.findLast(
    ({ kind, status, invocations }) =>
      status !== 'refused' && (kind === 'edit' || invocations?.some(({ role }) => role === 'check')),
  );
  return last?.status !== 'failed' || !last.invocations?.some(({ role }) => role === 'check');
}
