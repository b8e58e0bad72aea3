import { crc32 } from 'node:zlib';

/** Numbers distinct texts in the order in which they first come. Unlike a hash, a number lets nobody test a guess. */
export class Serials {
  private readonly numbers = new Map<number, number>();

  of(texts: readonly string[]): string {
    const key = texts.reduce((sum, text) => crc32(text, sum), 0);
    const number = this.numbers.get(key) ?? this.numbers.size + 1;
    this.numbers.set(key, number);
    return String(number);
  }
}
