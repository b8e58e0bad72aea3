import { reportPullRequest } from '@economizer/contracts/api/trials';
import { repositoryKey } from '@economizer/contracts/repository';
import { plural } from '@economizer/format/plural';
import type { ApiError } from '@economizer/network/api-client';
import { connect } from '../server/connect';
import { annotate, input, variable } from './runner';

interface PullRequest {
  number: number;
  updated_at: string;
  closed_at: string;
  merged_at: string | null;
}

interface Commit {
  sha: string;
  commit: { author: { email?: string; date?: string } | null };
}

const pageSize = 100;
const timeoutMs = 30_000;

/** The items of a list in GitHub's API, below the repository's `pulls`. A page is fetched only when it is reached. */
async function* listed<Item>(path: string, query: Record<string, string> = {}): AsyncGenerator<Item> {
  const url = `${variable('GITHUB_API_URL')}/repos/${variable('GITHUB_REPOSITORY')}/pulls${path}`;
  const headers = { accept: 'application/vnd.github+json', authorization: `Bearer ${input('github-token')}` };
  for (let page = 1; ; page++) {
    const search = new URLSearchParams({ ...query, per_page: String(pageSize), page: String(page) });
    const response = await fetch(`${url}?${search.toString()}`, { headers, signal: AbortSignal.timeout(timeoutMs) });
    if (!response.ok)
      throw new Error(`GitHub answered ${response.status} for ${url}. The job needs \`pull-requests: read\`.`);
    const items = (await response.json()) as Item[];
    yield* items;
    if (items.length < pageSize) return;
  }
}

function explain(error: unknown): never {
  if ((error as ApiError).status !== 403) throw error;
  throw new Error(
    'The server takes pull requests only from a trusted job: one on a protected branch, started by a schedule or a push, under a rule with `trusted`.',
  );
}

/** The server counts a pull request once, so runs may overlap. */
export async function reportPullRequests(hours: number): Promise<void> {
  const api = connect();
  const repo = repositoryKey(`${new URL(variable('GITHUB_SERVER_URL')).hostname}/${variable('GITHUB_REPOSITORY')}`);
  const isRecent = (time: string): boolean => Date.now() - Date.parse(time) <= hours * 3_600_000;
  let reported = 0;
  for await (const pull of listed<PullRequest>('', { state: 'closed', sort: 'updated', direction: 'desc' })) {
    if (!isRecent(pull.updated_at)) break;
    if (!isRecent(pull.closed_at)) continue;
    const commits = [];
    for await (const { sha, commit } of listed<Commit>(`/${pull.number}/commits`))
      commits.push({ sha, email: commit.author?.email, date: commit.author?.date });
    if (commits.length === 0) continue;
    const body = { repo, number: pull.number, merged: pull.merged_at !== null, closedAt: pull.closed_at, commits };
    await api.call(reportPullRequest, { body }).catch(explain);
    reported++;
  }
  annotate('notice', `Reported ${plural(reported, 'pull request')}.`);
}
