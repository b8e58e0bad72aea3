import type { ReactNode } from 'react';
import { Navigate, NavLink, Outlet, useOutletContext } from 'react-router';
import { repositoryKey } from '@economizer/contracts/repository';
import { Page } from '../frame/page';
import { useAddress, useRepositoryLink } from '../parts/address';
import { SwitchNotice } from '../settings/switch-notice';
import { IfKnown } from './known';

const tabs = {
  '': 'Savings',
  plan: 'Plan',
  policy: 'Policy',
  skills: 'Skills',
  tools: 'Tools',
  loops: 'Loops',
  trials: 'Trials',
  tasks: 'Tasks',
  settings: 'Settings',
};

/** Within a repository's pages. */
export function useRepo(): string {
  return useOutletContext<string>();
}

/** For a page that the organisation has too. */
export function useRepoIfAny(): string | undefined {
  return useOutletContext<string | null>() ?? undefined;
}

export function Repository(): ReactNode {
  const address = useAddress();
  const repo = repositoryKey(address.get('repo') ?? '');
  const repositoryLink = useRepositoryLink();
  if (!repo) return <Navigate to="/repositories" replace />;
  return (
    <Page title={repo} key={repo}>
      <nav className="tabs" aria-label="Repository">
        {Object.entries(tabs).map(([page, name]) => (
          <NavLink key={page} to={repositoryLink(repo, page)} end={page === ''}>
            {name}
          </NavLink>
        ))}
      </nav>
      <IfKnown repo={repo}>
        <SwitchNotice repo={repo} />
        <Outlet context={repo} />
      </IfKnown>
    </Page>
  );
}
