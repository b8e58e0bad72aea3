import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { dayMs } from '@economizer/format/day';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import { within } from '@economizer/network/deadline';
import { attempt, changedAt, readJson, writeWhole } from '../files';
import type { Options } from '../options';
import { request } from './http';

export const cacheLifeMs = dayMs;
const fetchTimeoutMs = 15_000;

export const cacheFolder = ({ home }: Options): string => join(home, 'cache');

/** An answer of the service, kept on disk for a day after the service last confirmed it. */
export class Cached<T> {
  private readonly file: string;

  constructor(
    private readonly connection: Connection,
    private readonly options: Options,
    private readonly path: string,
    private readonly isValid: (value: unknown) => value is T,
  ) {
    this.file = join(
      cacheFolder(options),
      `${hashOf(connection.url, connection.token ?? connection.job ?? connection.source, path)}.json`,
    );
  }

  /** The service's answer if it comes within the deadline, else the kept one. A late answer is kept for next time. */
  async get(deadlineMs = this.options.deadlineMs): Promise<{ value?: T; isFresh: boolean }> {
    const kept = this.kept();
    const fresh = await within(kept ? deadlineMs.cached : deadlineMs.uncached, this.fetch(kept));
    return { value: fresh ?? kept?.value, isFresh: fresh !== undefined };
  }

  /** Undefined where the service gives no valid answer. */
  async fetch(kept = this.kept()): Promise<T | undefined> {
    const wanted = {
      path: this.path,
      etag: kept?.etag,
      timeoutMs: Math.max(fetchTimeoutMs, this.options.deadlineMs.uncached),
    };
    const answer = await request(this.connection, wanted).catch(() => undefined);
    if (answer?.status === 304 && kept) {
      attempt(() => utimesSync(this.file, new Date(), new Date()));
      return kept.value;
    }
    if (answer?.status !== 200 || !this.isValid(answer.json)) return undefined;
    attempt(() => writeWhole(this.file, JSON.stringify({ etag: answer.etag, value: answer.json })));
    return answer.json;
  }

  kept(): { etag?: string; value: T } | undefined {
    const kept = Date.now() - changedAt(this.file) < cacheLifeMs && readJson(this.file);
    if (!isFields(kept) || !this.isValid(kept.value)) return undefined;
    return { etag: typeof kept.etag === 'string' ? kept.etag : undefined, value: kept.value };
  }
}
