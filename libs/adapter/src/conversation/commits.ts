import { spawnSync } from 'node:child_process';
import { authorshipIdOf } from '@economizer/contracts/hash';
import type { CallEvent } from '@economizer/contracts/trace';

interface Commit {
  ids: string[];
  /** When it was made here, to the second. */
  at: number;
  files: string[];
}

/**
 * Finds the commits that hold a conversation's work: those made in its worktree while it is open that change a file
 * which it edited, whoever commits, and those of a task in which the agent itself ran `git commit`.
 */
export class CommitFinder {
  private readonly edited = new Set<string>();
  private readonly found = new Set<string>();
  /** The start of the task in which the agent has run `git commit` since the last look. */
  private committingSince?: number;

  constructor(
    private readonly root: string,
    private readonly openedAt: number,
  ) {}

  see({ kind, paths = [], command = '' }: CallEvent, taskStartedAt = this.openedAt): void {
    if (kind === 'edit') for (const path of paths) this.edited.add(path);
    if (/\bgit\b[^|;&\n]* commit\b/.test(command)) this.committingSince ??= taskStartedAt;
  }

  /** The ids of those that were not given before. */
  take(): string[] {
    const { committingSince = Infinity, edited } = this;
    if (edited.size === 0 && committingSince === Infinity) return [];
    this.committingSince = undefined;
    const ids = commitsMadeIn(this.root, this.openedAt)
      .filter(({ at, files }) => at + 1_000 > committingSince || files.some((file) => edited.has(file)))
      .flatMap((commit) => commit.ids);
    return ids.filter((id) => !this.found.has(id) && this.found.add(id));
  }
}

/** From the worktree's own reflog, so that commits which were pulled or checked out are not among them. */
function commitsMadeIn(root: string, since: number): Commit[] {
  const format = '--format=%x00%H %at %gd %ae';
  const which = ['--walk-reflogs', '--grep-reflog=^commit', `--since=@${Math.floor(since / 1_000)} +0000`];
  // A repository's own settings could have git run a program to check signatures.
  const options = ['--no-show-signature', '--no-renames', '--name-only', '--date=unix', format];
  const { stdout } = spawnSync('git', ['-C', root, '-c', 'core.quotePath=false', 'log', ...which, ...options], {
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    encoding: 'utf8',
    timeout: 500,
    windowsHide: true,
  }) as { stdout: string | null };
  return (stdout ?? '').split('\0').flatMap((entry) => {
    const [heading = '', ...files] = entry.split('\n');
    const [, sha, authoredAt, at, email = ''] = /^([\da-f]{40,64}) (\d+) \S*@\{(\d+)\} (.*)$/.exec(heading) ?? [];
    return sha ? { ids: [sha, authorshipIdOf(email, Number(authoredAt) * 1_000)], at: Number(at) * 1_000, files } : [];
  });
}
