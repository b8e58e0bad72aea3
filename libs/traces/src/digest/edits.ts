import type { Invocation, Step } from '@economizer/contracts/digest';
import { resolveIn } from '../shell/line';
import { elided } from './names';

const maxEditedFiles = 200;

/** Follows a task's steps, for what it changed and whether that passed its checks. */
export class Edits {
  /** Stands in for a grader: the last check since the last edit failed. */
  failCheck = false;
  private readonly changed = new Set<string>();

  get files(): string[] {
    return [...this.changed].slice(0, maxEditedFiles);
  }

  follow({ kind, status, edited, invocations }: Step): void {
    // Two tasks that each edit a file with a withheld name need not have edited the same one.
    if (edited) for (const file of edited) if (!file.includes(elided)) this.changed.add(file);
    let checks = false;
    for (const invocation of invocations ?? []) {
      checks ||= invocation.role === 'check';
      if (this.changed.size > 0) this.dropThrowaways(invocation);
    }
    if (status !== 'refused' && (checks || kind === 'edit')) this.failCheck = checks && status === 'failed';
  }

  /**
   * Agents give throwaway scripts the same names in every task, which would make unrelated tasks look as if they
   * overlapped. Those are the files later removed, or run from the root.
   */
  private dropThrowaways({ program, args, role, folder = '.' }: Invocation): void {
    const script = args[0] ?? '/';
    if (program === 'rm') for (const arg of args) this.changed.delete(resolveIn(folder, arg));
    else if (folder === '.' && (role === 'check' || role === 'other') && !script.includes('/')) {
      this.changed.delete(script);
    }
  }
}
