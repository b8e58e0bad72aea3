import { keepPreviousData, QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { ApiClient, ApiError } from '@economizer/network/api-client';
import { whoAmI } from '@economizer/contracts/api/ingest';
import type { Answer, Input, Route } from '@economizer/contracts/api/route';
import { savedToken } from '../session/token';

export function call<R extends Route>(route: R, input: Input<R>): Promise<Answer<R>> {
  return new ApiClient('', savedToken()).call(route, input);
}

export const isSignedOut = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5_000,
      refetchInterval: 30_000,
      // The server is often on this machine, where being offline does not matter.
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && error instanceof ApiError && (error.status ?? 500) >= 500,
    },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey: [path] }) {
      // A token that expires or is revoked leads back to the sign-in page.
      if (isSignedOut(error) && path !== whoAmI.path) void queries.invalidateQueries({ queryKey: [whoAmI.path] });
    },
  }),
});

/** A route's answer, kept fresh. While a new page or filter loads, the old answer stays in view. */
export function useRoute<R extends Route>(route: R, input: Input<R>): UseQueryResult<Answer<R>> {
  return useQuery({
    queryKey: [route.path, input],
    queryFn: () => call(route, input),
    placeholderData: keepPreviousData,
  });
}
