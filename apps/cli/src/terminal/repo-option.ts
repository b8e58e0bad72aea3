import { repositoryOf } from '@economizer/traces/identity/repository';

/** The repository that `--repo` names, or else the current folder's. */
export function repoOf({ repo }: { repo?: string }): string {
  return repo ?? repositoryOf(process.cwd()).key;
}
