import { rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { version } from '../../../../package.json';
import type { Agent, InstallTarget } from '../agents/agent';
import { homeFolder } from '../connection';
import { attempt, namesIn, readJson, writeWhole } from '../files';
import { installedPaths } from '../host/hook-command';
import type { Env } from '../options';
import { apply, type Change, type AppliedChange, draft, foundAt, undo } from './changes';

/** The record of one `install`. A user has one for each profile of an agent. */
export interface Installation {
  agent: string;
  /** Absent for the user's own. */
  root?: string;
  /** The folder of a managed roll-out. */
  managed?: string;
  /** The variables that chose the agent's folder. */
  profile?: Env;
  /** The copy of Economizer that made it: its version, and the paths that its files name. */
  by?: { version: string; paths: string[] };
  done: AppliedChange[];
  /** It was uninstalled. `done` has the files that stayed since the user had changed them, so that they stay theirs. */
  isLeftover?: boolean;
}

export interface Removal {
  undone: string[];
  /** Files of ours that the user has changed. */
  kept: string[];
}

export const thisCopy = (): Installation['by'] => ({ version, paths: installedPaths() });

const recordsFolder = (env: Env): string => join(homeFolder(env), 'installed');
const isLauncher = (change: Change): boolean => 'executable' in change;
const has = ({ done }: Installation, { file }: Change): boolean => done.some(({ change }) => change.file === file);

function records(env: Env): { file: string; record: Installation }[] {
  const files = namesIn(recordsFolder(env)).map((name) => join(recordsFolder(env), name));
  return files.flatMap((file) => {
    const record = readJson(file) as Installation | undefined;
    return record ? { file, record } : [];
  });
}

export function installations(env: Env): Installation[] {
  return records(env).flatMap(({ record }) => (record.isLeftover ? [] : record));
}

/** For a message: ` with CODEX_HOME=/work`, or nothing for the usual profile. */
export function profileOf({ profile = {} }: Installation): string {
  return Object.entries(profile)
    .map(([name, value = '']) => ` with ${name}=${value}`)
    .join('');
}

/** The environment in which the agent uses the profile that an installation is in. */
export function envOf({ profileVariable = '' }: Agent, { profile }: Installation, env: Env): Env {
  const { [profileVariable]: _, ...rest } = env;
  return profile ? { ...rest, ...profile } : env;
}

/** Replaces an earlier installation in the same files. Where one change cannot be made, none is. */
export function install(agent: Agent, target: InstallTarget, changes: Change[]): void {
  const { env, root, managed } = target;
  uninstall(agent, target, changes);
  // Another profile's launcher is in the same place, and may be an older one.
  for (const done of installations(env).flatMap((each) => each.done))
    if (changes.some((change) => isLauncher(change) && change.file === done.change.file)) undo(done);
  changes.forEach(draft);

  const { name, profileVariable } = agent;
  const profile = profileVariable === undefined ? {} : { [profileVariable]: env[profileVariable] };
  const record: Installation = { agent: name, root, managed, profile, by: thisCopy(), done: [] };
  const file = join(recordsFolder(env), `${name}-${hashOf(changes[0]?.file ?? '')}.json`);
  try {
    for (const change of changes) {
      const drafted = draft(change);
      record.done.push(drafted.done);
      // Recorded first, so that even a crash leaves nothing that `uninstall` does not know of.
      writeWhole(file, JSON.stringify(record));
      apply(drafted);
    }
  } catch (error) {
    attempt(() => uninstall(agent, target, changes));
    throw error;
  }
}

/** Takes Economizer out of the files that `changes` would write, whether or not it has a record of putting itself there. */
export function uninstall(agent: Agent, { env }: InstallTarget, changes: Change[]): Removal {
  const own = changes.filter((change) => !isLauncher(change));
  const all = records(env).filter(({ record }) => record.agent === agent.name);
  const isOwn = ({ record }: (typeof all)[number]): boolean => own.some((change) => has(record, change));
  const isShared = ({ change }: AppliedChange): boolean => all.some((each) => !isOwn(each) && has(each.record, change));
  const [undone, kept] = [new Set<string>(), new Set<string>()];

  for (const { file, record } of all.filter(isOwn)) {
    const due = record.done.filter((done) => !isShared(done));
    const stayed = due.toReversed().filter((done) => !undo(done));
    for (const done of due) (stayed.includes(done) ? kept : undone).add(done.change.file);
    const done = stayed.filter(({ change }) => !isLauncher(change));
    if (done.length > 0) writeWhole(file, JSON.stringify({ ...record, done, isLeftover: true }));
    else rmSync(file);
  }
  for (const change of own.filter(({ file }) => !kept.has(file))) {
    const found = foundAt(change);
    if (found && undo(found)) undone.add(change.file);
  }
  attempt(() => rmdirSync(recordsFolder(env)));
  return { undone: [...undone], kept: [...kept] };
}
