import { join } from 'node:path';
import { withValues } from '@economizer/contracts/cache-fields';
import { hashOf } from '@economizer/contracts/hash';
import type { CacheLifetime } from '@economizer/contracts/names';
import { dayMs } from '@economizer/format/day';
import { isFields } from '@economizer/traces/fields';
import { attempt, changedAt, readJson, readText, removeOlderThan, writeWhole } from '../files';
import type { Pin, PinnedPlan } from './pin';

/** Agents keep their own transcripts for about a month. */
const pinLifeMs = 45 * dayMs;

/** Release 0.2.0 had fields for single levers in place of the maps. */
interface StoredPin extends Omit<Pin, 'plan' | 'memory'>, Partial<Pick<Pin, 'memory'>> {
  plan: Omit<PinnedPlan, 'values'> &
    Partial<PinnedPlan> & { cacheLifetime?: CacheLifetime; trials?: { lever: string; value: string }[] };
  viewed?: object;
}

function upcast({ plan: { trials = [], ...plan }, viewed, ...pin }: StoredPin): Pin {
  const values = {
    ...withValues(plan).values,
    ...Object.fromEntries(trials.map(({ lever, value }) => [lever, value])),
  };
  const memory = Object.fromEntries(viewed ? trials.map(({ lever }) => [lever, viewed]) : []);
  return { memory, ...pin, plan: { ...plan, values } };
}

/** One agent's pins, a file for each conversation. Where the disk fails, a pin lasts as long as its process. */
export class Pins {
  private readonly folder: string;

  constructor(
    home: string,
    private readonly agent: string,
  ) {
    this.folder = join(home, 'pins');
  }

  of(conversation: string): Pin | undefined {
    const pin = readJson(this.fileOf(conversation));
    return isFields(pin) && isFields(pin.plan) ? upcast(pin as unknown as StoredPin) : undefined;
  }

  save(conversation: string, pin: Pin): void {
    attempt(() => writeWhole(this.fileOf(conversation), JSON.stringify(pin)));
  }

  /** The conversation that was last opened in a folder. */
  latestIn(cwd: string): string | undefined {
    return readText(this.fileOf('latest', cwd));
  }

  setLatest(cwd: string, conversation: string): void {
    attempt(() => writeWhole(this.fileOf('latest', cwd), conversation));
  }

  /** Likewise in any folder of a clone. */
  latestOfClone(root: string): string | undefined {
    return readText(this.fileOf('clone', root));
  }

  setLatestOfClone(root: string, conversation: string): void {
    attempt(() => writeWhole(this.fileOf('clone', root), conversation));
  }

  savedAt(conversation: string): number {
    return changedAt(this.fileOf(conversation));
  }

  removeOld(): void {
    removeOlderThan(this.folder, pinLifeMs);
  }

  private fileOf(...key: string[]): string {
    return join(this.folder, hashOf(this.agent, ...key));
  }
}
