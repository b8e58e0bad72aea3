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

it.each([
  ['gitlab.com/scm/team/shop', 'https://gitlab.com/scm/team/shop.git', 'ssh://git@altssh.gitlab.com:443/scm/team/shop'],
  [
    'bitbucket.org/acme/shop',
    'https://ann@bitbucket.org/acme/shop.git',
    'ssh://git@altssh.bitbucket.org:443/acme/shop',
  ],
  ['git.example.com/~ann/shop', 'https://git.example.com/bitbucket/scm/~ann/shop.git'],
  ['git.example.com/ret/shop', 'https://git.example.com/projects/RET/repos/shop'],
  ['github.com/acme/shop', 'git@github.com-work:acme/shop', 'https://www.github.com/acme/shop'],
  ['github.com-work.example/acme/shop', 'git@github.com-work.example:acme/shop'],
  [
    'dev.azure.com/acme/shop/_git/shop',
    'https://dev.azure.com/acme/_git/shop',
    'https://acme.visualstudio.com/DefaultCollection/_git/shop',
    'acme@vs-ssh.visualstudio.com:v3/acme/shop/shop',
  ],
  // A key that is stored can still be named, to be aliased or erased.
  ['ssh.github.com/acme/shop', 'ssh.github.com/acme/shop'],
])('gives the key %s', (key, ...remotes) => {
  expect(remotes.map(repositoryKey)).toEqual(remotes.map(() => key));
});
