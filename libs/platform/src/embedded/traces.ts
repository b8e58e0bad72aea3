import type { RootDatabase } from 'lmdb';
import { type Erasure, type RawRecord, type RequestClaim, TraceStore } from '../ports';
import { write } from './disk';
import { groupOf, keyOf, numberBytes, numberKey, openTable, rangeOf, sweep, type Table } from './keys';

type Label = Omit<RawRecord, 'body'>;

const labelKey = ({ task, id }: Label): Buffer => keyOf(task, id);
/** In order of time: new bodies are written side by side, and the expired ones are one range. */
const bodyKey = (label: Label): Buffer => Buffer.concat([numberKey(label.at), labelKey(label)]);

export class LmdbTraceStore extends TraceStore {
  private readonly labels: Table;
  private readonly bodies: Table;
  /** The time of each open record. */
  private readonly open: Table;
  /** The task of each request. */
  private readonly requests: Table;

  constructor(root: RootDatabase) {
    super();
    this.labels = openTable(root, 'trace-labels');
    this.bodies = openTable(root, 'trace-bodies');
    this.open = openTable(root, 'trace-open');
    this.requests = openTable(root, 'requests');
  }

  async put(records: readonly RawRecord[]): Promise<void> {
    await write(this.labels, () => {
      for (const { body, ...label } of records) {
        const key = labelKey(label);
        const replaced = this.label(key);
        if (replaced) this.remove(replaced);
        this.bodies.putSync(bodyKey(label), body);
        this.labels.putSync(key, JSON.stringify(label));
        if (label.open) this.open.putSync(key, String(label.at));
      }
    });
  }

  async claim(claims: readonly RequestClaim[]): Promise<RequestClaim[]> {
    if (claims.length === 0) return [];
    return write(this.requests, () =>
      claims.filter(({ request, task }) => {
        const key = Buffer.from(request);
        const owner = this.requests.get(key);
        if (owner === undefined) this.requests.putSync(key, task);
        return (owner ?? task) !== task;
      }),
    );
  }

  finals(tasks: readonly string[]): Promise<Pick<RawRecord, 'task' | 'id'>[]> {
    const labels = [...new Set(tasks)].flatMap((task) => this.labelsOf(task));
    return Promise.resolve(labels.filter(({ final }) => final).map(({ task, id }) => ({ task, id })));
  }

  settledAmong(records: readonly RawRecord[]): Promise<RawRecord[]> {
    const isSettled = (record: RawRecord): boolean => {
      const stored = this.label(labelKey(record));
      return stored?.open === false && this.bodies.get(bodyKey(stored)) === record.body;
    };
    return Promise.resolve(records.filter(isSettled));
  }

  of(task: string): Promise<RawRecord[]> {
    return Promise.resolve(
      this.labelsOf(task).map((label) => ({ ...label, body: this.bodies.get(bodyKey(label)) ?? '' })),
    );
  }

  idle(before: number, limit: number): Promise<string[]> {
    const newest = new Map<string, number>();
    for (const { key, value } of this.open.getRange()) {
      const task = groupOf(key);
      newest.set(task, Math.max(newest.get(task) ?? 0, Number(value)));
    }
    const idle = [...newest].filter(([, at]) => at < before);
    return Promise.resolve(idle.slice(0, limit).map(([task]) => task));
  }

  async settle(task: string, ids: readonly string[]): Promise<void> {
    await write(this.labels, () => {
      for (const key of ids.map((id) => keyOf(task, id))) {
        const label = this.label(key);
        if (!label?.open) continue;
        this.labels.putSync(key, JSON.stringify({ ...label, open: false }));
        this.open.removeSync(key);
      }
    });
  }

  expire(before: number): Promise<void> {
    return sweep(this.bodies, { end: numberKey(Math.max(0, before)) }, (key) => {
      const label = this.label(key.subarray(numberBytes));
      if (label && !label.open) this.remove(label);
    });
  }

  erase(erasure: Erasure): Promise<void> {
    return sweep(this.labels, {}, (key) => {
      const label = this.label(key);
      if (!label || ('actor' in erasure ? label.actor !== erasure.actor : label.repo !== erasure.repo)) return;
      const outcomes = 'repo' in erasure ? this.labelsOf(label.task).filter(({ repo }) => repo === undefined) : [];
      for (const each of [label, ...outcomes]) this.remove(each);
    });
  }

  private label(key: Buffer): Label | undefined {
    const text = this.labels.get(key);
    return text === undefined ? undefined : (JSON.parse(text) as Label);
  }

  private labelsOf(task: string): Label[] {
    return Array.from(this.labels.getRange(rangeOf(task)), ({ value }) => JSON.parse(value) as Label);
  }

  private remove(label: Label): void {
    this.bodies.removeSync(bodyKey(label));
    this.labels.removeSync(labelKey(label));
    this.open.removeSync(labelKey(label));
  }
}
