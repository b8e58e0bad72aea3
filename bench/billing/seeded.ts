import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

interface Draws {
  random: () => number;
  /** Without replacement. A smaller count gives the first of the same items. */
  drawn: <Item>(items: readonly Item[], count: number) => Item[];
}

export function seeded(seed: number): Draws {
  // The generator's first numbers resemble a small seed.
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const random = (): number => uniformFloat64(generator);
  return {
    random,
    drawn(items, count) {
      const left = [...items];
      return Array.from({ length: count }, () => left.splice(Math.floor(random() * left.length), 1)).flat();
    },
  };
}
