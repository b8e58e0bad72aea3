export const maskedLink = '[link into this repository]';

/** Hosts that serve a repository's files and API under the same owner and name. */
const mirrors = /^(?:raw\.githubusercontent\.com|api\.github\.com\/repos)\//;

/** Pull requests, issues, commits and files, as GitHub, GitLab, Bitbucket and Gitea spell them. */
const pages =
  /^\/(?:-\/)?(?:pulls?|pull-requests|merge_requests|issues|commits?|compare|blob|blame|tree|raw|src|files|contents)(?:[/?#]|$)/;

/**
 * The task without its links to the repository's own pull requests, issues, commits and files. Most tasks cite some as
 * background, and a judge that saw them would keep the web tools for every one.
 */
export function maskRepositoryLinks(text: string, repo: string): string {
  return text.replace(/[^\s<>()[\]{}"'`|,]+/g, (word) => {
    const start = Math.max(0, word.search(/https?:\/\//i));
    let end = word.length;
    while (end > start && '.;:!?*'.includes(word.charAt(end - 1))) end -= 1;
    return pointsInto(word.slice(start, end), repo) ? word.slice(0, start) + maskedLink + word.slice(end) : word;
  });
}

function pointsInto(link: string, repo: string): boolean {
  const address = link
    .toLowerCase()
    .replace(/^(?:https?:\/\/)?(?:[^/@]*@)?(?:www\.)?/, '')
    .replace(/^([^/:]*):\d+/, '$1');
  if (mirrors.test(address)) return address.replace(mirrors, 'github.com/').startsWith(`${repo}/`);
  return address.startsWith(repo) && pages.test(address.slice(repo.length));
}
