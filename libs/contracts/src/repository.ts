/**
 * The key of a repository, from a git remote in any spelling or from a key: `github.com/owner/name`, in lower case,
 * without scheme, credentials, port or `.git`.
 */
export function repositoryKey(remote: string): string {
  const text = remote.trim().toLowerCase();
  const url = /^[a-z][a-z0-9+.-]*:\/\/(?:.*@)?([^/:?#]*)(?::\d*)?([^?#]*)/s.exec(text);
  const scp = /^(?:[^/]*@)?([^/:]+):(.*)$/s.exec(text);
  const [, host = text, path = ''] = url ?? scp ?? [];
  return `${host}/${path}`
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/(\.git)+$/, '');
}

/** In a pattern, `*` stands for any run of characters, slashes included. Nothing else is special. */
export function matchesPattern(pattern: string, repo: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return repo === first;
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
