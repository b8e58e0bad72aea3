import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { authorshipIdOf } from '@economizer/contracts/hash';

export interface Commit {
  ids: string[];
  /** When it was made here, to the second. */
  at: number;
  /** By the path of each file that it changes: git's hash of the new content. */
  blobs: Map<string, string>;
}

const options = {
  env: { PATH: process.env.PATH, HOME: process.env.HOME },
  encoding: 'utf8',
  windowsHide: true,
} as const;

/** For callers that a hook waits on. It is empty where git fails or is slow. */
function gitNow(root: string, args: string[], input?: string): string {
  const { stdout, error } = spawnSync('git', ['-C', root, ...args], { ...options, input, timeout: 500 });
  return error ? '' : stdout;
}

/** From the worktree's own reflog, so that commits which were pulled or checked out are not among them. */
function logSince(since: number): string[] {
  const which = ['--walk-reflogs', '--grep-reflog=^commit', `--since=@${Math.floor(since / 1_000)} +0000`];
  // A repository's own settings could have git run a program to check signatures.
  const shown = ['--no-show-signature', '--no-renames', '--raw', '--no-abbrev', '--date=unix'];
  return ['-c', 'core.quotePath=false', 'log', ...which, ...shown, '--format=%x00%H %at %gd %ae'];
}

function commitsIn(log: string): Commit[] {
  return log.split('\0').flatMap((entry) => {
    const [, sha, authoredAt, at, email = ''] = /^([\da-f]{40,64}) (\d+) \S*@\{(\d+)\} (.*)/.exec(entry) ?? [];
    if (!sha) return [];
    const changes = entry.matchAll(/^:.* ([\da-f]{40,64}) \w+\t(.*)$/gm);
    return {
      ids: [sha, authorshipIdOf(email, Number(authoredAt) * 1_000)],
      at: Number(at) * 1_000,
      blobs: new Map(Array.from(changes, ([, blob = '', path = '']) => [path, blob])),
    };
  });
}

export const commitsMadeIn = (root: string, since: number): Commit[] => commitsIn(gitNow(root, logSince(since)));

/** Likewise, in the background. It rejects where the worktree is gone. */
export async function loadCommitsMadeIn(root: string, since: number): Promise<Commit[]> {
  const limits = { timeout: 10_000, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)('git', ['-C', root, ...logSince(since)], { ...options, ...limits });
  return commitsIn(stdout);
}

/** Git's hashes of these files as they are now. A repository's filters are programs, so none is run. */
export function blobsOf(root: string, paths: string[]): [path: string, blob: string][] {
  const hashes = gitNow(root, ['hash-object', '--no-filters', '--stdin-paths'], paths.join('\n')).match(/\w+/g) ?? [];
  return hashes.map((blob, at) => [paths[at] ?? '', blob]);
}
