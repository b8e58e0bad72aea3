import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields } from '../fields';

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Gives the records of a growing file of JSON lines, each once. */
export class Tail {
  constructor(
    private readonly file: string,
    private offset = 0,
  ) {}

  async read(): Promise<Fields[]> {
    const start = this.offset;
    if (sizeOf(this.file) <= start) return [];
    const lines = (await text(createReadStream(this.file, { start }))).split('\n').slice(0, -1);
    this.offset = lines.reduce((end, line) => end + Buffer.byteLength(line) + 1, start);
    return lines.map((line) => fields(parseJson(line)));
  }
}
