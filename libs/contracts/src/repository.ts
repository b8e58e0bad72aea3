import { limits } from './limits';

/** The key for spend whose repository the agent's telemetry does not name. */
export const unknownRepository = 'unknown-repository';

/** Where a remote's other spellings differ from its usual one in more than scheme and port. */
const spellings: [pattern: RegExp, usual: string][] = [
  // The hosts for SSH on port 443, and the usual SSH alias for a second account: `github.com-work`.
  [/^(?:(?:www|ssh|altssh)\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?(?=\/)/, '$1'],
  [/^(?:ssh\.dev\.azure\.com|vs-ssh\.visualstudio\.com)[^/]*\/v3\/([^/]+\/[^/]+)\//, 'dev.azure.com/$1/_git/'],
  [/^([^/.]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, 'dev.azure.com/$1/'],
  // Azure DevOps leaves out a project that is named like its repository.
  [/^(dev\.azure\.com\/[^/]+)\/_git\/([^/]+)$/, '$1/$2/_git/$2'],
  // Bitbucket Data Center's addresses for HTTP and for its pages, also below a context path.
  [/^(?!gitlab\.)([^/]+)\/(?:(?:bitbucket|stash|git)\/)?scm\/([^/]+\/[^/]+)$/, '$1/$2'],
  [/^([^/]+)\/(?:(?:bitbucket|stash|git)\/)?projects\/([^/]+)\/repos\/([^/]+)$/, '$1/$2/$3'],
];

/**
 * The key of a repository, from a git remote in any spelling or from a key: `github.com/owner/name`, in lower case,
 * without scheme, credentials, port or `.git`.
 */
export function repositoryKey(remote: string): string {
  const text = remote.trim().toLowerCase();
  const url = /^[a-z][a-z0-9+.-]*:\/\/(?:.*@)?([^/:?#]*)(?::\d*)?([^?#]*)/s.exec(text);
  const scp = /^(?:[^/]*@)?([^/:]+):(.*)$/s.exec(text);
  const [, host = text, path = ''] = url ?? scp ?? [];
  const plain = `${host}/${path}`
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/(\.git)+$/, '');
  const key = (url ?? scp) ? spellings.reduce((each, [pattern, usual]) => each.replace(pattern, usual), plain) : plain;
  // A key must be its own key, or a repository that a report lists could not be asked for, or erased.
  return key === remote || key.length > limits.nameChars ? key : repositoryKey(key);
}

/** In a pattern, `*` stands for any run of characters, slashes included. Nothing else is special. */
export function matchesPattern(pattern: string, repo: string): boolean {
  if (!pattern.includes('*')) return repo === pattern;
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop() ?? '';
  if (!repo.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = repo.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return repo.length - last.length >= from && repo.endsWith(last);
}

export function matchesAny(patterns: readonly string[], repo: string): boolean {
  return patterns.some((pattern) => matchesPattern(pattern, repo));
}

/** Those of the patterns that match some repository which one of `within` matches too. */
export function overlapping(patterns: readonly string[], within: readonly string[]): string[] {
  const overlap = (a: string, b: string): boolean => {
    if (!a.includes('*') || !b.includes('*')) return matchesPattern(a, b) || matchesPattern(b, a);
    // Whatever lies between one's stars fits into a star of the other, so only the ends can disagree.
    const [startA, startB] = [a.slice(0, a.indexOf('*')), b.slice(0, b.indexOf('*'))];
    const [endA, endB] = [a.slice(a.lastIndexOf('*') + 1), b.slice(b.lastIndexOf('*') + 1)];
    return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
  };
  return patterns.filter((pattern) => within.some((other) => overlap(pattern, other)));
}

/** A fork of one of the organisation's repositories counts as that one, unless the fork is the organisation's too. */
export function keyWithin(
  organisation: readonly string[],
  { key, upstream }: { key: string; upstream?: string },
): string {
  return upstream !== undefined && matchesAny(organisation, upstream) && !matchesAny(organisation, key)
    ? upstream
    : key;
}

/** The organisation's repositories, as far as a token can tell: those that it captures, or else those that the token covers. */
export function organisationOf({ capture, grant }: { capture: string[]; grant: { repos: string[] } }): string[] {
  return capture.length > 0 ? capture : grant.repos;
}
