import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAddress, useNumber } from './address';
import { count } from '@economizer/format/figures';

export interface Paging {
  offset: number;
  limit: number;
}

/** `name` is the query parameter that holds the page number. */
export function usePaging(limit: number, name = 'page'): Paging {
  return { offset: ((useNumber(name) ?? 1) - 1) * limit, limit };
}

function Step({ to, children }: { to: string | false; children: string }): ReactNode {
  return to === false ? (
    <button disabled>{children}</button>
  ) : (
    <Link className="button" to={to}>
      {children}
    </Link>
  );
}

export function Pager({ offset, limit, total, name = 'page' }: Paging & { total: number; name?: string }): ReactNode {
  const address = useAddress();
  if (total <= limit && offset === 0) return null;
  const page = offset / limit + 1;
  const last = Math.max(1, Math.ceil(total / limit));
  return (
    <div className="pager">
      <span className="quiet">
        {offset < total ? `${count(offset + 1)}–${count(Math.min(total, offset + limit))}` : 'None'} of {count(total)}
      </span>
      <Step to={page > 1 && address.with({ [name]: Math.min(last, page - 1) })}>Previous</Step>
      <Step to={page < last && address.with({ [name]: page + 1 })}>Next</Step>
    </div>
  );
}

/** For a list whose length is not known. */
export function OpenPager({ offset, limit, hasMore }: Paging & { hasMore: boolean }): ReactNode {
  const address = useAddress();
  const page = offset / limit + 1;
  if (page === 1 && !hasMore) return null;
  return (
    <div className="pager">
      <Step to={page > 1 && address.with({ page: page - 1 })}>Previous</Step>
      <Step to={hasMore && address.with({ page: page + 1 })}>Next</Step>
    </div>
  );
}

/** For a list that is read back from a stream's head. */
export function OlderPager({ next }: { next: number | null }): ReactNode {
  const address = useAddress();
  const before = useNumber('before');
  if (next === null && before === undefined) return null;
  return (
    <div className="pager">
      <Step to={before !== undefined && address.with({ before: undefined })}>Newest</Step>
      <Step to={next !== null && address.with({ before: next })}>Older</Step>
    </div>
  );
}

type EntriesProps = Parameters<typeof Pager>[0] & { empty: ReactNode; children: ReactNode };

/** One page of list items, or `empty` where there are none at all. */
export function Entries({ empty, children, ...paging }: EntriesProps): ReactNode {
  return (
    <>
      {paging.total === 0 && empty}
      <ul className="entries">{children}</ul>
      <Pager {...paging} />
    </>
  );
}
