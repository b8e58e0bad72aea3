import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeFolder } from '@economizer/adapter/connection';
import { attempt, readJson, writeWhole } from '@economizer/adapter/files';
import { learningProgress } from '@economizer/contracts/api/ingest';
import { hashOf } from '@economizer/contracts/hash';
import type { ApiClient } from '@economizer/network/api-client';
import { findFiles } from '@economizer/traces/history/files';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { version } from 'economizer/package.json';
import type { ImportResult } from './import.view';
import { forEachRepo } from './send';

export interface Imported {
  result: ImportResult;
  /** For each repository, the number of its newest event once the tasks were stored. */
  heads: { repo: string; head: number }[];
  /** The checkouts in which the transcripts were made. */
  folders: string[];
}

interface Saved extends Imported {
  files: string;
  remotes: string;
  /** When the server stored each of `heads`. One that was emptied or restored since has other times. */
  storedAt: (number | null)[];
}

const answerMs = 10_000;

/** A file's change time moves with every write, and no program can set it back. */
function stampOf(file: string): unknown {
  const stats = attempt(() => statSync(file));
  return [file, stats?.size, stats?.ctimeMs];
}

const remotesOf = (folders: string[]): string => hashOf(folders.map(repositoryOf));

/** What the same command did last time. While nothing has changed, here or on the server, no transcript need be read. */
export class LastImport {
  private readonly file: string;
  private readonly files: string;

  /** Make it before any transcript is read, so that one which grows meanwhile counts as changed. */
  constructor(
    private readonly api: ApiClient,
    paths: string[],
    { labels, ...options }: { labels?: string; [option: string]: unknown },
  ) {
    this.file = join(homeFolder(), 'imports', `${hashOf(api.url, paths.map((path) => resolve(path)).sort())}.json`);
    const { files, skipped } = findFiles(paths);
    // SQLite writes to a log beside its database first.
    const read = files.flatMap(({ path }) => (/\.db$/i.test(path) ? [path, `${path}-wal`] : path));
    this.files = hashOf(version, options, skipped, read.map(stampOf), labels && stampOf(labels));
  }

  async ifUnchanged(): Promise<Imported | undefined> {
    const saved = readJson(this.file) as Saved | undefined;
    if (saved?.files !== this.files || saved.remotes !== remotesOf(saved.folders)) return undefined;
    const storedAt = await this.storedAt(saved).catch(() => undefined);
    if (!storedAt?.every((at, index) => at !== null && at === saved.storedAt[index])) return undefined;
    const repos = saved.result.repos.map((repo) => ({ ...repo, added: 0, corrected: 0 }));
    return { ...saved, result: { ...saved.result, repos } };
  }

  /** An import that cannot be remembered is only slower the next time. */
  async save(imported: Imported): Promise<void> {
    const storedAt = await this.storedAt(imported).catch(() => undefined);
    if (!storedAt) return;
    const saved: Saved = { ...imported, files: this.files, remotes: remotesOf(imported.folders), storedAt };
    attempt(() => writeWhole(this.file, JSON.stringify(saved)));
  }

  private storedAt({ heads }: Imported): Promise<(number | null)[]> {
    return forEachRepo(heads, async ({ repo, head: event }) => {
      const answer = await this.api.call(learningProgress, { query: { repo, event } }, AbortSignal.timeout(answerMs));
      return answer.storedAt ?? null;
    });
  }
}
