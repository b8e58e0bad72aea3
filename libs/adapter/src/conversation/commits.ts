import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Mode } from '@economizer/contracts/names';
import type { CallEvent } from '@economizer/contracts/trace';
import { pathsEditedBy } from '@economizer/traces/capture/call';
import { attempt } from '../files';
import { blobsOf, type Commit, commitsMadeIn } from './git-log';

/**
 * Finds the commits that hold a conversation's work: those made in its worktree while it is open that change a file
 * which it edited, whoever commits, and those of a task in which the agent itself ran `git commit`. A headless run
 * has only the latter, so that most end without asking git anything.
 */
export class CommitFinder {
  private readonly edited = new Set<string>();
  private readonly found = new Set<string>();
  /** All that were made in the worktree, as of the last look. */
  private made: Commit[] = [];
  /** The start of the task in which the agent has run `git commit` since the last look. */
  private committingSince?: number;

  constructor(
    private readonly root: string,
    private readonly openedAt: number,
    private readonly mode: Mode,
  ) {}

  see(call: CallEvent, taskStartedAt = this.openedAt): void {
    if (this.mode === 'interactive') for (const path of pathsEditedBy(call)) this.edited.add(path);
    if (/\bgit\b[^|;&\n]* commit\b/.test(call.command ?? '')) this.committingSince ??= taskStartedAt;
  }

  /** The ids of those that were not given before. */
  take(): string[] {
    const { committingSince = Infinity, edited } = this;
    if (edited.size === 0 && committingSince === Infinity) return [];
    this.committingSince = undefined;
    this.made = commitsMadeIn(this.root, this.openedAt);
    const ids = this.made
      .filter(({ at, blobs }) => at + 1_000 > committingSince || [...blobs.keys()].some((path) => edited.has(path)))
      .flatMap((commit) => commit.ids);
    return ids.filter((id) => !this.found.has(id) && this.found.add(id));
  }

  /** The edited files whose content no commit held at the last look, each with git's hash of that content. */
  uncommitted(): [path: string, blob: string][] {
    const files = [...this.edited].filter((path) => attempt(() => statSync(join(this.root, path)).isFile()));
    if (files.length === 0) return [];
    return blobsOf(this.root, files).filter(([path, blob]) => !this.made.some(({ blobs }) => blobs.get(path) === blob));
  }
}
