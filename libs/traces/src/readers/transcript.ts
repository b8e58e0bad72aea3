import type { TracePart } from '@economizer/contracts/trace';
import { parseJson } from '@economizer/format/json';
import { type Fields, isFields } from '../fields';
import type { Format, Reader } from './format';
import { endOf, Recording } from './recording';

/** A file whose first records, this many, belong to no known format is no transcript. */
const maxUnknownRecords = 200;

/** Python's `json` writes these, though JSON has no such numbers. */
const pythonNumber = /(": ?)(?:NaN|-?Infinity)\b/g;

/** Reads one transcript, record by record. It may still be growing. */
export class Transcript {
  /** Both are known once a record has shown the format; with a single format given, from the start. */
  format?: Format;
  recording?: Recording;
  /** Records that were no JSON, or could not be read. */
  damaged = 0;
  private reader?: Reader;
  private readonly unknown: Fields[] = [];
  /** How far `take` has come. */
  private readonly taken = { task: 0, events: 0, end: '' };

  /** `folder` is where the agent started, for a transcript that may not say. */
  constructor(
    private readonly formats: readonly Format[],
    private readonly folder?: string,
  ) {
    if (formats.length === 1) this.open(formats[0]);
  }

  get isForeign(): boolean {
    return !this.reader && this.unknown.length + this.damaged >= maxUnknownRecords;
  }

  readLine(line: string): void {
    const record = parseJson(line) ?? parseJson(line.replace(pythonNumber, '$1null'));
    if (record !== undefined) this.read(record);
    else if (/\S/.test(line)) this.damaged++;
  }

  /** Takes a record, or a list of records. */
  read(json: unknown): void {
    for (const record of Array.isArray(json) ? (json as unknown[]) : [json]) {
      if (!isFields(record) || this.isForeign) continue;
      if (!this.reader) this.open(this.formats.find((format) => format.recognises(record)));
      if (this.reader) this.feed(this.reader, record);
      else this.unknown.push(record);
    }
  }

  /** The current task has ended, as far as anyone knows. If it goes on after all, `take` gives the rest. */
  flush(): void {
    this.reader?.flush?.();
    this.recording?.close();
  }

  /** The events that have become final since the last call, as consecutive parts of their tasks. */
  take(): TracePart[] {
    const { recording, taken } = this;
    const parts: TracePart[] = [];
    for (let task = recording?.tasks[taken.task]; recording && task; task = recording.tasks[taken.task]) {
      const fresh = task.events.slice(taken.events);
      const unsettled = fresh.findIndex((event) => recording.unsettled.has(event));
      const events = unsettled < 0 ? fresh : fresh.slice(0, unsettled);
      const end = task.closed && task.events.length > 0 ? endOf(task) : undefined;
      // An agent's totals can come after the end, which is then given again.
      const endText = end ? JSON.stringify(end) : '';
      if (events.length > 0 || (end && endText !== taken.end)) {
        parts.push({
          task: recording.headerOf(task),
          capture: 'live',
          from: taken.events,
          events,
          ...(end && { end }),
        });
        Object.assign(taken, { events: taken.events + events.length, end: endText });
      }
      // A task without events may yet turn out to be more of this one.
      if (!recording.tasks[taken.task + 1]?.events.length) break;
      Object.assign(taken, { task: taken.task + 1, events: 0, end: '' });
    }
    return parts;
  }

  private open(format: Format | undefined): void {
    if (!format) return;
    this.format = format;
    this.recording = new Recording(format.agent);
    this.recording.startIn(this.folder);
    this.reader = format.open(this.recording);
    for (const record of this.unknown.splice(0)) this.feed(this.reader, record);
  }

  /** A record that cannot be read, such as one nested too deeply, must not cost the rest of the file. */
  private feed(reader: Reader, record: Fields): void {
    try {
      reader.read(record);
    } catch {
      this.damaged++;
    }
  }
}
