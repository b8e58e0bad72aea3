import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Banner, Sentence } from '../parts/card';

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

export function Waiting(): ReactNode {
  return <div className="waiting" role="progressbar" aria-label="Loading" aria-busy />;
}

/** Shows an answer once it has come, and says so where it could not be fetched or refreshed. */
export function Loaded<Data>({ query: { data, error, isPlaceholderData }, children }: Props<Data>): ReactNode {
  if (data === undefined && !error) return <Waiting />;
  return (
    <div className="stack" aria-busy={isPlaceholderData}>
      {error && (
        <Banner tone="bad" alert>
          <Sentence text={error.message} /> {data !== undefined && 'What follows may be out of date.'}
        </Banner>
      )}
      {data !== undefined && children(data)}
    </div>
  );
}
