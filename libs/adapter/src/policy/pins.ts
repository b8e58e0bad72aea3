import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { isFields } from '@economizer/traces/fields';
import { attempt, readJson, readText, removeOlderThan, writeWhole } from '../files';
import type { Pin } from './pin';

/** Agents keep their own transcripts for about a month. */
const pinLifeMs = 45 * 24 * 3_600_000;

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
    return isFields(pin) && isFields(pin.plan) ? (pin as unknown as Pin) : undefined;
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

  removeOld(): void {
    removeOlderThan(this.folder, pinLifeMs);
  }

  private fileOf(...key: string[]): string {
    return join(this.folder, hashOf(this.agent, ...key));
  }
}
