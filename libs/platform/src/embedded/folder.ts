import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase } from 'lmdb';
import { storageFormat } from '@economizer/contracts/events';
import { DiskFailure, type Stop } from '../ports';
import { checkStorageFormat } from '../stored';
import { damageOf } from './data-file';
import { isDiskFull, write } from './disk';

const fileOptions = {
  permissionsMode: 0o600,
  noSubdir: true,
  // A write is on disk when its promise resolves.
  overlappingSync: false,
  // Otherwise a failed commit also rejects a promise that LMDB keeps to itself, which ends the process.
  eventTurnBatching: false,
};
const [ownerFile, dataFile] = ['owner.mdb', 'economizer.mdb'];
/** Address space only. Each time that the file outgrows it, LMDB maps it anew and keeps the old pages resident too. */
const mapSize = 2 ** 34;

/**
 * Holds a read transaction on an empty database. LMDB knows each reader by a file lock that the system drops when the
 * process dies, so nothing is left to clean up after a crash, and a reused process id misleads nobody.
 */
async function claim(folder: string): Promise<Stop> {
  const owner = open(join(folder, ownerFile), fileOptions);
  const reading = owner.useReadTransaction();
  const release = async (): Promise<void> => {
    reading.done();
    await owner.close();
  };
  owner.readerCheck();
  const readers = Array.from(owner.readerList().matchAll(/^\s*(\d+) \w+ \d+$/gm), ([, pid]) => Number(pid));
  if (readers.length <= 1) return release;
  await release();
  const holder = readers.find((pid) => pid !== process.pid) ?? process.pid;
  throw new Error(
    `Another Economizer server (process ${holder}) uses ${folder}. Stop it, or choose another folder with --data.`,
  );
}

/** Opens the database in a data folder, for this process alone. */
export async function openFolder(folder: string): Promise<{ root: RootDatabase; close: Stop }> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const files = [ownerFile, dataFile].flatMap((name) => [name, `${name}-lock`]);
  // LMDB would die of SIGBUS on a new file that the disk has no room for.
  if (!files.every((name) => existsSync(join(folder, name))) && isDiskFull(folder)) throw new DiskFailure(true);
  const release = await claim(folder);
  let root: RootDatabase | undefined;
  const close = async (): Promise<void> => {
    await root?.close();
    await release();
  };
  try {
    const path = join(folder, dataFile);
    const damage = damageOf(path);
    if (damage) throw new Error(`${path} ${damage}. Restore it from a backup, or remove it to start with no data.`);
    root = open(path, { ...fileOptions, mapSize });
    const meta = root.openDB<number, string>({ name: 'meta', encoding: 'json' });
    const found = meta.get('storageFormat') ?? 0;
    checkStorageFormat(found, `The data folder ${folder}`);
    if (found < storageFormat) await write(meta, () => meta.putSync('storageFormat', storageFormat));
    return { root, close };
  } catch (error) {
    await close();
    throw error;
  }
}
