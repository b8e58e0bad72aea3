import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { TextDecoder } from 'node:util';
import { Decompress } from 'fzstd';
import type { Transcript } from './transcript';

/** One line, or one JSON document. Anything longer is passed over as damaged. */
export const maxRecordBytes = 128 * 2 ** 20;
/** Enough of a line to tell its type. */
const lineStartBytes = 200;
const newline = 0x0a;
const zstandardMark = '28b52ffd';

const chunk = Buffer.allocUnsafeSlow(4 * 2 ** 20);

/** By the byte order mark. UTF-16 is what PowerShell's `>` writes. */
export function encodingOf(start: Buffer): string {
  const mark = start.toString('hex', 0, 2);
  return mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
}

/** Feeds a transcript from its file, a chunk at a time. Each call goes on where the last one stopped. */
export class TranscriptFile {
  private offset = 0;
  private decompressor?: Decompress;
  private hasText = false;
  private decoder?: TextDecoder;
  /** The file is one JSON value over many lines. */
  private isDocument = false;
  /** The start of a record whose end has not been read. */
  private partial: Buffer[] = [];
  private partialBytes = 0;

  constructor(
    readonly path: string,
    readonly transcript: Transcript,
  ) {}

  /** Reads the whole lines that have been written since. Throws if the file cannot be read. */
  readOn(): void {
    this.read(false);
  }

  /** Reads to the end of a file that has stopped growing, and ends its last task. */
  readAll(): void {
    this.read(true);
    this.readPartial();
    this.transcript.flush();
  }

  private read(isComplete: boolean): void {
    const file = openSync(this.path, 'r');
    try {
      const { size } = fstatSync(file);
      while (this.offset < size && !this.transcript.isForeign) {
        const length = readSync(file, chunk, 0, chunk.length, this.offset);
        if (length === 0) break;
        if (this.offset === 0 && chunk.toString('hex', 0, Math.min(length, 4)) === zstandardMark) {
          this.decompressor = new Decompress((block) => this.readChunk(Buffer.from(block), false));
        }
        this.offset += length;
        const isLast = isComplete && this.offset >= size;
        if (this.decompressor) this.decompressor.push(new Uint8Array(chunk.subarray(0, length)), isLast);
        else this.readChunk(chunk.subarray(0, length), isLast);
      }
    } finally {
      closeSync(file);
    }
  }

  private readChunk(raw: Buffer, isLast: boolean): void {
    const bytes = this.decoded(raw, !this.hasText);
    this.hasText = true;
    const rest = this.isDocument ? 0 : this.readLines(bytes);
    if (isLast && this.partialBytes === 0) this.readRecord(bytes, rest, bytes.length);
    else this.keep(bytes.subarray(rest));
  }

  private decoded(raw: Buffer, isFirst: boolean): Buffer {
    if (isFirst && encodingOf(raw) !== 'utf-8') this.decoder = new TextDecoder(encodingOf(raw));
    const skip = isFirst && raw.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0;
    const bytes = this.decoder ? Buffer.from(this.decoder.decode(raw, { stream: true })) : raw.subarray(skip);
    if (isFirst)
      this.isDocument = /^\s*(?:\[\s*\{|\{(?:[^\n]*[,{[])?\r?\n\s*")/.test(bytes.toString('latin1', 0, 1_000));
    return bytes;
  }

  /** Returns where the unfinished line begins. */
  private readLines(bytes: Buffer): number {
    let start = 0;
    for (let end = bytes.indexOf(newline); end >= 0; start = end + 1, end = bytes.indexOf(newline, start)) {
      if (this.partialBytes === 0) this.readRecord(bytes, start, end);
      else {
        this.keep(bytes.subarray(start, end));
        this.readPartial();
      }
    }
    return start;
  }

  private keep(bytes: Buffer): void {
    this.partialBytes += bytes.length;
    if (this.partialBytes > maxRecordBytes) this.partial = [];
    else if (bytes.length > 0) this.partial.push(Buffer.from(bytes));
  }

  private readPartial(): void {
    const bytes = Buffer.concat(this.partial.splice(0));
    if (this.partialBytes > maxRecordBytes) this.transcript.damaged++;
    else this.readRecord(bytes, 0, bytes.length);
    this.partialBytes = 0;
  }

  private readRecord(bytes: Buffer, start: number, end: number): void {
    const { transcript } = this;
    if (start === end) return;
    if (transcript.format?.passesOver?.(bytes.toString('latin1', start, Math.min(end, start + lineStartBytes)))) return;
    transcript.readLine(bytes.toString('utf8', start, end));
  }
}
