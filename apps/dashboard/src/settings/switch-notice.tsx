import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { getConfig } from '@economizer/contracts/api/admin';
import { matchesAny } from '@economizer/contracts/repository';
import { describeOverride } from '@economizer/format/setting-text';
import { repositoryLink } from '../parts/address';
import { Banner, Sentence } from '../parts/card';
import { useRoute } from '../server/queries';

const causesShown = 3;

/** Shown while the kill switch is on, or `levers.all` keeps every lever from acting in some or all of the page's repositories. */
export function SwitchNotice({ repo }: { repo?: string }): ReactNode {
  const { data } = useRoute(getConfig, { query: { repo } });
  if (!data) return null;
  const { paused, overrides } = data;
  const limits = overrides.filter(({ name, value }) => name === 'levers.all' && value !== 'on');
  if (paused.length + limits.length === 0) return null;
  const where = matchesAny(paused, repo ?? '*') ? '' : ` in ${paused.join(', ')}`;
  const causes = [...(paused.length > 0 ? [`The kill switch is on${where}.`] : []), ...limits.map(describeOverride)];
  const more = causes.length > causesShown ? ` And ${causes.length - causesShown} more.` : '';
  return (
    <Banner tone={paused.length > 0 || limits.some(({ value }) => value === 'off') ? 'bad' : 'warn'}>
      <Sentence text={causes.slice(0, causesShown).join(' ') + more} /> There, agents run with their own defaults.{' '}
      <Link to={repo ? repositoryLink(repo, 'settings') : '/settings'}>See the settings</Link>
    </Banner>
  );
}
