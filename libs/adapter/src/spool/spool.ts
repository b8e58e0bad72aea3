import { randomUUID } from 'node:crypto';
import { appendFile, mkdir, readdir, readFile, rename, rm, stat, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { attempt } from '../files';

/**
 * Time, a count and a group keep names ordered and apart. With the size in it, no file need be opened. While a
 * process sends a batch, the name ends with that process's id and the time at which it began.
 */
const batchName = /^(\d{15})-\d{9}-([\da-f]{8})-(\d+)\.json(?:\.(\d+)-(\d+))?$/;
/** Twice the wait for a receipt. A sender that still seems alive then has hung, or its id has gone to another program. */
const claimLifeMs = 60_000;
const draftLifeMs = 3_600_000;
/** The least that a file takes on disk. */
export const blockBytes = 4096;

let count = 0;

export interface Spooled {
  name: string;
  /** Its name while nobody has claimed it. */
  id: string;
  at: number;
  /** The same for the batches of one capture. */
  group: string;
  bytes: number;
  /** Whether a process is sending it now. */
  isClaimed: boolean;
}

const unclaimed = (name: string): string => name.replace(/(?<=\.json)\..*/, '');

/** A sender in another container may seem gone. Its batch is then sent twice, which the recorder counts once. */
function isSending(pid: number, since: number): boolean {
  return Math.abs(Date.now() - since) < claimLifeMs && attempt(() => process.kill(pid, 0)) === true;
}

/** Batches that wait for their receipt, a file each. Any number of processes may add and send at once. */
export class Spool {
  constructor(
    readonly folder: string,
    private readonly maxBytes: number,
  ) {}

  /** Returns how many older batches had to go to make room. */
  async add(batch: string, capture: string = randomUUID()): Promise<number> {
    const order = `${String(Date.now()).padStart(15, '0')}-${String(count++).padStart(9, '0')}`;
    const file = join(this.folder, `${order}-${hashOf(capture).slice(0, 8)}-${Buffer.byteLength(batch)}.json`);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    try {
      await writeFile(`${file}.tmp`, batch, { mode: 0o600, flush: true });
      await rename(`${file}.tmp`, file);
    } catch (error) {
      await rm(`${file}.tmp`, { force: true });
      throw error;
    }
    return this.trim();
  }

  /** Oldest first. */
  async list(): Promise<Spooled[]> {
    const batches: Spooled[] = [];
    for (const name of (await readdir(this.folder).catch(() => [])).sort()) {
      const [, at, group = '', bytes, pid, since] = batchName.exec(name) ?? [];
      const isClaimed = pid !== undefined && isSending(Number(pid), Number(since));
      if (at) batches.push({ name, id: unclaimed(name), at: Number(at), group, bytes: Number(bytes), isClaimed });
      else if (name.endsWith('.tmp') && Date.now() - parseInt(name) > draftLifeMs) await this.remove(name);
    }
    return batches;
  }

  /** Takes a batch for this process to send, and gives its name meanwhile. Undefined where another was quicker. */
  async claim(name: string): Promise<string | undefined> {
    const claimed = `${unclaimed(name)}.${process.pid}-${Date.now()}`;
    try {
      await rename(join(this.folder, name), join(this.folder, claimed));
      return claimed;
    } catch (error) {
      // A full disk can refuse the new name. Only sending makes room.
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? undefined : name;
    }
  }

  /** Leaves a claimed batch for any process to try again. */
  async release(name: string): Promise<void> {
    await rename(join(this.folder, name), join(this.folder, unclaimed(name))).catch(() => undefined);
  }

  /** Undefined where it has gone since. */
  read(name: string): Promise<string | undefined> {
    return readFile(join(this.folder, name), 'utf8').catch(() => undefined);
  }

  remove(name: string): Promise<boolean> {
    return unlink(join(this.folder, name)).then(
      () => true,
      () => false,
    );
  }

  /** Keeps the service's last reason for a refusal, for `doctor`. */
  async noteRefusal(detail: string): Promise<void> {
    await writeFile(join(this.folder, 'refused'), detail, { mode: 0o600 }).catch(() => undefined);
  }

  /** What was lost since the last call. */
  async takeLosses(): Promise<{ dropped: number; refusal?: string }> {
    const dropped = (await stat(join(this.folder, 'dropped')).catch(() => undefined))?.size ?? 0;
    const refusal = await this.read('refused');
    await Promise.all([this.remove('dropped'), this.remove('refused')]);
    return { dropped, refusal };
  }

  private async trim(): Promise<number> {
    let [kept, dropped] = [0, 0];
    for (const [age, { name, bytes }] of (await this.list()).reverse().entries()) {
      kept += Math.max(bytes, blockBytes);
      if (kept > this.maxBytes && age > 0 && (await this.remove(name))) dropped++;
    }
    // A byte for each batch: appending needs no lock.
    if (dropped > 0)
      await appendFile(join(this.folder, 'dropped'), '.'.repeat(dropped), { mode: 0o600 }).catch(() => undefined);
    return dropped;
  }
}
