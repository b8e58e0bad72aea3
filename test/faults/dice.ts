import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** It fixes the load and the order and delays of the faults. How the processes interleave is up to the system. */
export const seed = Number(process.env.ECONOMIZER_FAULT_SEED ?? 1);

export class Dice {
  private readonly source = xoroshiro128plus(seed);

  below(limit: number): number {
    return Math.floor(uniformFloat64(this.source) * limit);
  }

  chance(probability: number): boolean {
    return uniformFloat64(this.source) < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: uniformFloat64(this.source) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
