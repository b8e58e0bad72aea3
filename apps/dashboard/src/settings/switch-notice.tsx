import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type Configuration, getConfig } from '@economizer/contracts/api/admin';
import { repositoryLink } from '../parts/address';
import { Banner } from '../parts/card';
import { useRoute } from '../server/queries';

export const killSwitch = 'levers.all';

export function switchOf({ settings }: Configuration): unknown {
  return settings.find(({ name }) => name === killSwitch)?.value;
}

/** Shown while the kill switch is on, or every lever only observes. */
export function SwitchNotice({ repo }: { repo?: string }): ReactNode {
  const { data } = useRoute(getConfig, { query: { repo } });
  if (!data || switchOf(data) === 'on') return null;
  const off = switchOf(data) === 'off';
  return (
    <Banner tone={off ? 'bad' : 'warn'}>
      {off ? 'The kill switch is on' : 'Every lever only observes'}: agents run with their own defaults.{' '}
      <Link to={repo ? repositoryLink(repo, 'settings') : '/settings'}>See the settings</Link>
    </Banner>
  );
}
