import { existsSync } from 'node:fs';
import { keyWithin } from '@economizer/contracts/repository';
import { keyOfRemote } from '../identity/remote';
import { repositoryOf } from '../identity/repository';
import type { Recording } from '../readers/recording';

/** Where one transcript says that it was made. */
export interface Place {
  /** Undefined where nothing in the file or its name tells. */
  repo?: string;
  /** What that is a fork of. */
  upstream?: string;
  /** The top of its checkout. */
  folder?: string;
  /** The `local/` key of its folder, where that is gone, as a worktree soon is. */
  goneFolder?: string;
}

/** A short path such as a container's `/workspace`, which may hold another repository in each transcript. */
const commonFolder = /^(?:[A-Za-z]:)?(?:[\\/][^\\/]*){1,2}$/;

export function placeOf({ remote = '', pullRequestRemote = '', mainFolder, repository }: Recording): Place {
  // Work in any repository may start from a home folder.
  const isGone = repository && /^local\/(?!home-)/.test(repository.key) && !existsSync(repository.root);
  const clone = isGone && mainFolder && existsSync(mainFolder) ? repositoryOf(mainFolder) : repository;
  const named = isGone && clone === repository ? keyOfRemote(pullRequestRemote) : undefined;
  const repo = keyOfRemote(remote) ?? named ?? clone?.key;
  return {
    repo,
    upstream: repo === clone?.key ? clone?.upstream : undefined,
    folder: clone?.root,
    goneFolder: isGone && !commonFolder.test(repository.root) ? repository.key : undefined,
  };
}

/**
 * Settles what one transcript cannot tell by itself. Without the organisation's patterns, a fork joins its upstream
 * where the history has a clone of that too.
 */
export function settlePlaces(places: readonly Place[], organisation?: readonly string[]): void {
  const named = new Map<string, Set<string>>();
  for (const { repo, goneFolder } of places) {
    if (repo && goneFolder && repo !== goneFolder)
      named.set(goneFolder, (named.get(goneFolder) ?? new Set<string>()).add(repo));
  }
  const cloned = new Set(places.map(({ repo }) => repo));
  for (const place of places) {
    const { repo: key, upstream } = place;
    if (key === undefined) continue;
    const [only, another] = named.get(key) ?? [];
    const joined = organisation ?? (upstream !== undefined && cloned.has(upstream) ? [upstream] : []);
    place.repo = only !== undefined && another === undefined ? only : keyWithin(joined, { key, upstream });
  }
}
