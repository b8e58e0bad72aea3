import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import type { Records } from '@economizer/contracts/learner';
import type { LedgerEvent } from '@economizer/contracts/ledger';
import { conversationKeyOf } from '@economizer/learning/conversation-key';
import type { Conversation } from '../conversations';
import type { Posting } from '../state';
import { addRows, type Merge, type RowKey, type Rows } from './page';
import { writeRows } from './write';

// A commit holds the work of its conversation since the commit before. That work is booked a second time, under the
// first merged pull request that has the commit. Traces and merges may come in either order.

/** Some tasks of one conversation, of which the last made commits. */
interface Work {
  actor: string;
  /** Those not yet booked under a pull request. */
  rows: Rows;
  merge?: Merge;
}

interface Commit {
  /** The keys of the work that waits for it to be merged. */
  waiting: string[];
  merge?: Merge;
}

type Reader = Pick<Records, 'get'>;

const commitKey = (id: string): string => `commit:${id}`;
const commitOf = (records: Reader, id: string): Commit =>
  (records.get(commitKey(id)) as Commit | undefined) ?? { waiting: [] };

/** Undefined while no commit has followed the task. */
function workKeyOf(task: Digest, { committedAt = [] }: Partial<Conversation> = {}): string | undefined {
  const prompt = committedAt.find((each) => each >= task.prompt) ?? (task.commits?.length ? task.prompt : undefined);
  return prompt === undefined ? undefined : `work:${conversationKeyOf(task)}:${prompt}`;
}

export function workNeeded({ event }: Recorded, records: Reader): string[] {
  if (event.type === 'pull-request-closed')
    return event.merged ? event.commits.flatMap((id) => [commitKey(id), ...commitOf(records, id).waiting]) : [];
  if (!('digest' in event)) return [];
  const { digest } = event;
  const key = workKeyOf(digest, records.get(conversationKeyOf(digest)) as Conversation | undefined);
  return key ? [key, ...(digest.commits ?? []).map(commitKey)] : [];
}

/** Imports and telemetry know of no commits. A task that lost its end may still be followed by one. */
const mayLeadToCommit = ({ commits, ending }: Digest): boolean => commits !== undefined || ending === 'abandoned';

/** For a correction, `undone` is the earlier version, with the rows that take it out of the books. */
export function addWork(
  posting: Posting,
  conversation: Conversation,
  task: Digest,
  booked: Rows,
  undone?: { task: Digest; rows: Rows },
): void {
  const counted = [{ task, rows: booked }, ...(undone ? [undone] : [])].filter((each) => mayLeadToCommit(each.task));
  if (counted.length === 0) return;
  const rows = counted.reduce<Rows>((sum, each) => addRows(sum, each.rows), {});
  const { records } = posting.learning;
  const key = workKeyOf(task, conversation);
  if (!key) {
    addRows((conversation.uncommitted ??= {}), rows);
    return;
  }
  let work = records.get(key) as Work | undefined;
  if (!work) {
    work = { actor: task.actor.id, rows: conversation.uncommitted ?? {} };
    delete conversation.uncommitted;
    (conversation.committedAt ??= []).push(task.prompt);
  }
  addRows(work.rows, rows);
  for (const id of task.commits ?? []) {
    const commit = commitOf(records, id);
    work.merge ??= commit.merge;
    if (!commit.merge) records.set(commitKey(id), { waiting: [...new Set(commit.waiting).add(key)] });
  }
  saveWork(posting, key, work);
}

export function bookMerge(posting: Posting, event: Extract<LedgerEvent, { type: 'pull-request-closed' }>): void {
  if (!event.merged) return;
  const { records } = posting.learning;
  const { number, commits, closedAt } = event;
  const merge = { name: number === undefined ? `@${commits[0]?.slice(0, 12)}` : `#${number}`, at: closedAt };
  for (const id of commits) {
    const commit = commitOf(records, id);
    if (commit.merge) continue;
    records.set(commitKey(id), { waiting: [], merge } satisfies Commit);
    for (const key of commit.waiting) saveWork(posting, key, { merge, ...(records.get(key) as Work) });
  }
}

function saveWork(posting: Posting, key: string, { actor, rows, merge }: Work): void {
  const merged = Object.entries(merge ? rows : {}).map(
    ([text, row]) => [JSON.stringify({ ...(JSON.parse(text) as RowKey), merge }), row] as const,
  );
  if (merged.length > 0) writeRows(posting, merge?.at, actor, Object.fromEntries(merged));
  posting.learning.records.set(key, merge ? { actor, rows: {}, merge } : { actor, rows });
}
