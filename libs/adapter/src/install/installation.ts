import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import type { Agent, InstallTarget } from '../agents/agent';
import { homeFolder } from '../connection';
import { attempt, namesIn, readJson, writeWhole } from '../files';
import type { Env } from '../options';
import { apply, type Change, type Done, draft, undo } from './changes';

/** The record of one `install`. */
export interface Installation {
  agent: string;
  /** Absent for the user's own. */
  root?: string;
  /** The folder of a managed roll-out. */
  managed?: string;
  done: Done[];
}

const recordsFolder = (env: Env): string => join(homeFolder(env), 'installed');
const recordFile = (agent: string, { env, root, managed }: InstallTarget): string =>
  join(
    recordsFolder(env),
    `${agent}-${managed ? `managed-${hashOf(managed)}` : root === undefined ? 'user' : hashOf(root)}.json`,
  );

export function installations(env: Env): Installation[] {
  const records = namesIn(recordsFolder(env)).map((name) => readJson(join(recordsFolder(env), name)));
  return records.filter(Boolean) as Installation[];
}

/** Replaces an earlier installation. Where one change cannot be made, none is. */
export function install(agent: Agent, target: InstallTarget, changes: Change[]): void {
  uninstall(agent, target);
  changes.forEach(draft);
  const record: Installation = { agent: agent.name, root: target.root, managed: target.managed, done: [] };
  try {
    for (const change of changes) {
      const drafted = draft(change);
      record.done.push(drafted.done);
      // Recorded first, so that even a crash leaves nothing that `uninstall` does not know of.
      writeWhole(recordFile(agent.name, target), JSON.stringify(record));
      apply(drafted);
    }
  } catch (error) {
    attempt(() => uninstall(agent, target));
    throw error;
  }
}

/** Undefined where nothing was installed. `kept` are files of ours that the user has changed. */
export function uninstall(agent: Agent, target: InstallTarget): { undone: string[]; kept: string[] } | undefined {
  const file = recordFile(agent.name, target);
  const record = readJson(file) as Installation | undefined;
  if (!record) return undefined;
  const result = { undone: [] as string[], kept: [] as string[] };
  for (const done of record.done.toReversed()) result[undo(done) ? 'undone' : 'kept'].unshift(done.change.file);
  rmSync(file);
  attempt(() => rmdirSync(dirname(file)));
  return result;
}
