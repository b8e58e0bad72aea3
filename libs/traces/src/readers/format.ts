import type { Fields } from '../fields';
import type { Recording } from './recording';

/** Turns one file's records, in order, into calls on a recording. It passes over whatever it does not know. */
export interface Reader {
  read(record: Fields): void;
  /** No more records are coming for now: hand over what was held back. */
  flush?(): void;
}

/** A way in which an agent records its runs. A record is a line of JSON, or a whole JSON file. */
export interface Format {
  agent: string;
  recognises(record: Fields): boolean;
  /** Says from a line's first bytes that it holds nothing for us, which saves decoding and parsing it. */
  passesOver?(lineStart: string): boolean;
  open(recording: Recording): Reader;
}
