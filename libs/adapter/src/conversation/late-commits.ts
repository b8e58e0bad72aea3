import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '@economizer/contracts/limits';
import type { TracePart } from '@economizer/contracts/trace';
import { dayMs } from '@economizer/format/day';
import { batchesOf } from '@economizer/traces/batches';
import { attempt, namesIn, readJson, removeOlderThan, writeWhole } from '../files';
import type { Service } from '../service/service';
import type { Outbox } from '../spool/outbox';
import { type Commit, loadCommitsMadeIn } from './git-log';

// People often leave the agent first, and commit afterwards. Such a commit counts only if it holds a file exactly as
// the conversation left it: work that was thrown away and done again must not pass for a success.

/** What a closed conversation has left in its worktree. */
export interface UncommittedWork {
  repo: string;
  root: string;
  closedAt: number;
  files: [path: string, blob: string][];
  /** The end of its last task. Sent again with more commits, it corrects that task. */
  part: TracePart;
}

/** As long as the service keeps a task's parts by default. */
const keptMs = 14 * dayMs;

export function awaitCommit({ uncommittedFolder }: Service, work: UncommittedWork): void {
  attempt(() => writeWhole(join(uncommittedFolder, `${work.part.capture}.json`), JSON.stringify(work)));
}

/** Looks in every worktree that has such work, since no conversation may ever open there again. */
export async function reportLateCommits({ uncommittedFolder }: Service, outbox: Pick<Outbox, 'add'>): Promise<void> {
  removeOlderThan(uncommittedFolder, keptMs);
  const byRoot = new Map<string, Commit[]>();
  for (const file of namesIn(uncommittedFolder).map((name) => join(uncommittedFolder, name))) {
    const work = readJson(file) as UncommittedWork | undefined;
    if (!work?.part.end) continue;
    const { repo, root, closedAt, files, part } = work;
    const made = byRoot.get(root) ?? (await loadCommitsMadeIn(root, Date.now() - keptMs).catch(() => []));
    byRoot.set(root, made);
    const ids = made
      .filter(({ at, blobs }) => at + 1_000 > closedAt && files.some(([path, blob]) => blobs.get(path) === blob))
      .flatMap((commit) => commit.ids);
    if (ids.length === 0) continue;
    const commits = [...(work.part.end.commits ?? []), ...ids].slice(0, limits.commitIds);
    for (const batch of batchesOf(repo, [{ ...part, end: { ...work.part.end, commits } }])) outbox.add(batch);
    rmSync(file, { force: true });
  }
}
