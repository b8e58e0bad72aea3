import type { Group } from '@economizer/contracts/api/savings';

export function groupName({ key, name }: Pick<Group, 'key' | 'name'>): string | null {
  return name === undefined ? key : `${name} (${key})`;
}

export const noPullRequests =
  'No merged pull request has a commit that was made in a recorded conversation. CI reports merges to `POST /v1/pull-requests`.';

export const pullRequestNote =
  'Each counts on the day of its merge, with the tasks that led to its commits. Work that was not merged is in no row.';
