import { useSearchParams } from 'react-router';

type Changes = Record<string, string | number | undefined>;

/** Filters and page numbers live in the address, so that every view can be linked to. */
export function useAddress(): { get: (name: string) => string | undefined; with: (changes: Changes) => string } {
  const [search] = useSearchParams();
  return {
    get: (name) => (search.get(name) === '' ? undefined : (search.get(name) ?? undefined)),
    with(changes) {
      // The router renders a new address a moment later, and a second change meanwhile must keep the first.
      const next = new URLSearchParams(window.location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, String(value));
        else next.delete(name);
      }
      return `?${next.toString()}`;
    },
  };
}

/** A whole number from 1 on; anything else counts as absent. */
export function useNumber(name: string): number | undefined {
  const text = useAddress().get(name) ?? '';
  return /^[1-9]\d{0,11}$/.test(text) ? Number(text) : undefined;
}

/** A repository's name goes in the query, where `..` or `%` in it cannot change the path. */
export function repositoryLink(repo: string, page = ''): string {
  return `/repository${page && `/${page}`}?repo=${encodeURIComponent(repo).replaceAll('%2F', '/')}`;
}

/** They stay in the address on all of a repository's pages, though only its reports on spend heed them. */
export const spendFilters = ['days', 'month', 'from', 'to', 'team', 'agent', 'model', 'workload', 'actor'];

/** Like `repositoryLink`, with the filters that apply now. */
export function useRepositoryLink(): typeof repositoryLink {
  const [search] = useSearchParams();
  const filters = new URLSearchParams(
    [...search].filter(([name]) => name === 'scope' || spendFilters.includes(name)),
  ).toString();
  return (repo, page) => repositoryLink(repo, page) + (filters && `&${filters}`);
}
