import type { ReactNode } from 'react';
import { Link, useMatch } from 'react-router';
import { findRepository } from '@economizer/contracts/api/repositories';
import { ApiError } from '@economizer/network/api-client';
import { repositoryLink } from '../parts/address';
import { Banner, Empty } from '../parts/card';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { useSession } from '../session/session';

/** These pages hold for a repository's first task, so they are of use before it. */
const pagesAhead = ['policy', 'trials', 'settings'];

/** Without this, a repository that is mistyped or outside the token would read as one without tasks. */
export function IfKnown({ repo, children }: { repo: string; children: ReactNode }): ReactNode {
  const found = useRoute(findRepository, { query: { repo } });
  const page = useMatch('/repository/:page')?.params.page ?? '';
  const { repos } = useSession();
  if (found.error instanceof ApiError && found.error.status === 403) {
    return (
      <Empty title="You have no access to this repository">
        Your sign-in covers {repos.join(', ')}. An admin can give you more.
      </Empty>
    );
  }
  if (found.data?.known) return children;
  return (
    <Loaded query={found}>
      {({ similar }) => (
        <>
          <Banner tone="warn">
            Nothing was ever recorded for this repository.{' '}
            {similar.map((other, at) => (
              <span key={other}>
                {at === 0 ? 'Did you mean ' : ' or '}
                <Link to={repositoryLink(other, page)}>{other}</Link>
                {at === similar.length - 1 && '? '}
              </span>
            ))}
            See <Link to="/repositories">all repositories</Link>.
          </Banner>
          {pagesAhead.includes(page) && children}
        </>
      )}
    </Loaded>
  );
}
