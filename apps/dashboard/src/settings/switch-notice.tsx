import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { getConfig } from '@economizer/contracts/api/admin';
import { matchesAny } from '@economizer/contracts/repository';
import { repositoryLink } from '../parts/address';
import { Banner } from '../parts/card';
import { useRoute } from '../server/queries';

/** Shown while the kill switch is on, or `levers.all` keeps every lever from acting. */
export function SwitchNotice({ repo }: { repo?: string }): ReactNode {
  const { data } = useRoute(getConfig, { query: { repo } });
  const all = data?.settings.find(({ name }) => name === 'levers.all')?.value;
  if (!data || (all === 'on' && data.paused.length === 0)) return null;
  const where = matchesAny(data.paused, repo ?? '*') ? '' : ` in ${data.paused.join(', ')}`;
  const setting = all === 'off' ? 'Every lever is off' : 'Every lever only observes';
  return (
    <Banner tone={data.paused.length > 0 || all === 'off' ? 'bad' : 'warn'}>
      {data.paused.length > 0 ? `The kill switch is on${where}` : setting}: agents run with their own defaults.{' '}
      <Link to={repo ? repositoryLink(repo, 'settings') : '/settings'}>See the settings</Link>
    </Banner>
  );
}
