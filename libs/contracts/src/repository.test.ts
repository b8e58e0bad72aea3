import fc from 'fast-check';
import { matchesPattern, overlapping, repositoryKey } from './repository';

const madeOf = (units: string[], maxLength: number) => fc.string({ unit: fc.constantFrom(...units), maxLength });

it('gives a key that is its own key', () => {
  const remotes = madeOf(['a', 'İ', '/', ':', '@', ' ', '.git', 'https://', '?', '\n'], 8);
  fc.assert(
    fc.property(remotes, (remote) => repositoryKey(repositoryKey(remote)) === repositoryKey(remote)),
    { seed: 1, numRuns: 3_000 },
  );
});

it('finds two patterns to overlap exactly where some name matches both', () => {
  const names = Array.from({ length: 511 }, (_, index) => (index + 1).toString(2).slice(1));
  const patterns = madeOf(['0', '1', '*'], 4);
  fc.assert(
    fc.property(patterns, patterns, (a, b) => {
      const shared = names.some((name) => matchesPattern(a, name) && matchesPattern(b, name));
      return overlapping([a], [b]).length === Number(shared);
    }),
    { seed: 1, numRuns: 500 },
  );
});
